#include "runtime/client/transfers.h"

#include "runtime/client/replicas.h"
#include "runtime/starpu/layouts.h"
#include "tracing/support/error.h"
#include "tracing/support/time.h"

struct transfer {
    struct lw_letter letter;
    struct lw_transfers *transfers;
    const struct lw_replica *replica;
    struct lw_consignment consignment;
    struct lw_send_event event; /* a RECEIVE has the same fields */
};

static void on_acquired(void *context)
{
    struct transfer *transfer = context;
    struct lw_transfers *transfers = transfer->transfers;
    if (transfer->consignment.sending && transfers->site->seating.lanes[LW_CUDA])
        lw_cuda_settle_copies();
    lw_mailbox_post(&transfers->acquired, &transfer->letter);
    lw_doorbell_ring(transfers->doorbell, 1);
}

void lw_transfers_order(struct lw_transfers *transfers, const struct lw_transfer_order *order, bool sending)
{
    const struct lw_replica *replica = lw_replicas_find(order->handle);
    struct transfer *transfer = lw_resize(NULL, 1, sizeof *transfer);
    *transfer = (struct transfer){
        .transfers = transfers,
        .replica = replica,
        .consignment = {sending, order->peer, order->tag, .shape = &replica->shape},
        .event = LW_EVENT(SEND, send, transfers->site->network.rank, .transfer = order->transfer,
                          .queued = lw_now()),
    };
    if (!sending)
        transfer->event.header.type = LW_RECEIVE_EVENT;
    transfers->open++;
    starpu_data_acquire_on_node_cb(replica->handle, STARPU_MAIN_RAM, sending ? STARPU_R : STARPU_W,
                                   on_acquired, transfer);
}

bool lw_transfers_post(struct lw_transfers *transfers)
{
    struct lw_letter *first = lw_mailbox_collect(&transfers->acquired);
    for (struct lw_letter *letter = first; letter; letter = letter->next) {
        struct transfer *transfer = (struct transfer *)letter;
        transfer->consignment.region = lw_layout_region(transfer->replica->handle, &transfer->replica->shape);
        transfer->event.posted = lw_now();
        lw_post_transfer(transfers->post, &transfer->consignment, transfer);
    }
    if (first && transfers->site->seating.lanes[LW_CUDA])
        lw_cuda_collect(transfers->events);
    return first != NULL;
}

void lw_transfers_delivered(void *cookie, void *context)
{
    struct transfer *transfer = cookie;
    struct lw_transfers *transfers = context;
    transfer->event.done = lw_now();
    starpu_data_release_on_node(transfer->replica->handle, STARPU_MAIN_RAM);
    lw_events_add(transfers->events, &transfer->event.header);
    transfers->open--;
    free(transfer);
}
