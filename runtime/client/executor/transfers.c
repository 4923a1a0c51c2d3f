#include "runtime/client/executor/transfers.h"

#include "common/memory.h"
#include "common/time.h"
#include "runtime/client/executor/cuda_lists.h"
#include "runtime/client/executor/holds.h"
#include "runtime/client/executor/ready_list.h"
#include "runtime/starpu/layouts.h"

struct transfer {
    struct lw_action action;
    struct lw_action_use use;
    /* Without either of these, the replica is acquired. */
    bool is_listed;
    struct lw_read_back *read_back;
    struct lw_transfers *transfers;
    const struct lw_replica *replica;
    int node;   /* StarPU's, on which the replica is acquired */
    int worker; /* the CUDA lane that has that node, if it is a GPU's */
    struct lw_transfer_request request;
    struct lw_send_event event; /* a RECEIVE has the same fields */
};

static void on_acquired(void *context)
{
    struct transfer *transfer = context;
    lw_ready_list_add(&transfer->action.node, 0);
}

static void start(struct lw_action *action)
{
    struct transfer *transfer = (struct transfer *)action;
    struct lw_transfers *transfers = transfer->transfers;
    transfer->request.region = transfer->read_back ? transfer->read_back->region
                                                   : lw_layout_region_of_replica(transfer->replica->handle,
                                                                                 &transfer->replica->shape,
                                                                                 (unsigned)transfer->node);
    transfer->event.posted = lw_now();
    lw_transport_transfer(transfers->transport, &transfer->request);
}

static void release(struct transfer *transfer)
{
    int64_t bytes = lw_shape_bytes(&transfer->replica->shape);
    starpu_data_release_on_node(transfer->replica->handle, transfer->node);
    if (transfer->node != STARPU_MAIN_RAM)
        lw_gpu_room_give_back(&transfer->transfers->rooms[transfer->worker], bytes);
}

static void on_delivered(void *cookie, struct lw_passage passage)
{
    struct transfer *transfer = cookie;
    struct lw_transfers *transfers = transfer->transfers;
    transfer->event.done = lw_now();
    if (transfer->is_listed) {
        lw_ready_list_add(lw_action_finish(&transfer->action), transfer->event.done);
        lw_action_forget_use(&transfer->use);
    } else if (transfer->read_back) {
        lw_read_backs_give_back(transfer->read_back);
    } else {
        release(transfer);
    }
    /* A copy from the GPU is reported before the send that needed it. */
    if (transfer->request.sending && transfers->site->binding.lanes[LW_CUDA]) {
        lw_cuda_settle_copies();
        lw_cuda_collect(transfers->events);
    }
    lw_passage_record(passage, &transfer->event, transfers->events);
    lw_events_add(transfers->events, &transfer->event.header);
    transfers->open--;
    free(transfer);
}

/* A large box goes between the network and a GPU with no replica on the host, if it can ever get room. */
static void choose_memory(struct transfer *transfer, int worker)
{
    struct lw_transfers *transfers = transfer->transfers;
    const struct lw_shape *shape = &transfer->replica->shape;
    int64_t bytes = lw_shape_bytes(shape);
    if (worker < 0 || transfer->replica->is_in_place || !lw_shape_is_box(shape) ||
        (size_t)bytes < transfers->site->network.bulk_size)
        return;
    const struct lw_device *device = &transfers->site->devices[worker];
    if (!lw_gpu_room_claim(&transfers->rooms[worker], device->memory, transfer->replica->handle, bytes))
        return;
    transfer->worker = worker;
    transfer->node = (int)starpu_worker_get_memory_node((unsigned)worker);
    transfer->request.gpu = device->ordinal;
}

static void add_to_lists(struct transfer *transfer, struct lw_replica *replica)
{
    bool sending = transfer->request.sending;
    lw_holds_take(replica, sending);
    lw_action_add_use(&transfer->action, &transfer->use, &replica->users, !sending);
    if (lw_action_release(&transfer->action))
        start(&transfer->action);
}

static struct transfer *create(struct lw_transfers *transfers, const struct lw_transfer_order *order,
                               bool sending, const struct lw_replica *replica)
{
    struct transfer *transfer = lw_resize(NULL, 1, sizeof *transfer);
    *transfer = (struct transfer){
        .transfers = transfers,
        .replica = replica,
        .node = STARPU_MAIN_RAM,
        .request = {sending, order->is_in_place, order->peer, order->tag, &replica->shape, .gpu = LW_NO_GPU,
                    on_delivered, transfer},
        .event = LW_EVENT(SEND, send, transfers->site->network.rank, .transfer = order->transfer,
                          .queued = lw_now()),
    };
    lw_action_open(&transfer->action, start);
    return transfer;
}

bool lw_transfers_read_back(struct lw_transfers *transfers, const struct lw_transfer_order *order)
{
    const struct lw_replica *replica = lw_replicas_find(order->handle);
    struct lw_read_back *read_back = replica->gpu_use.lanes ? lw_read_backs_take(replica) : NULL;
    if (!read_back)
        return false;
    struct transfer *transfer = create(transfers, order, true, replica);
    transfer->read_back = read_back;
    transfer->request.shape = &read_back->shape;
    read_back->send = &transfer->action;
    if (lw_cuda_lists_add_read_back(replica, read_back)) {
        transfers->open++;
        return true;
    }
    lw_read_backs_give_back(read_back);
    free(transfer);
    return false;
}

void lw_transfers_order(struct lw_transfers *transfers, const struct lw_transfer_order *order, bool sending,
                        bool is_listed)
{
    struct lw_replica *replica = lw_replicas_find(order->handle);
    struct transfer *transfer = create(transfers, order, sending, replica);
    transfer->is_listed = is_listed;
    choose_memory(transfer, lw_transfers_gpu_worker(order, replica));
    if (!sending) {
        replica->received_on = transfer->node == STARPU_MAIN_RAM ? 0 : transfer->worker + 1;
        transfer->event.header.type = LW_RECEIVE_EVENT;
    }
    transfers->open++;
    if (is_listed)
        add_to_lists(transfer, replica);
    else
        starpu_data_acquire_on_node_cb(replica->handle, transfer->node, sending ? STARPU_R : STARPU_W,
                                       on_acquired, transfer);
}

int lw_transfers_gpu_worker(const struct lw_transfer_order *order, const struct lw_replica *replica)
{
    return (order->gpu_worker == LW_WHERE_RECEIVED ? replica->received_on : order->gpu_worker) - 1;
}
