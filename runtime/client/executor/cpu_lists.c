#include "runtime/client/executor/cpu_lists.h"

#include "common/memory.h"
#include "common/time.h"
#include "runtime/client/executor/carriers.h"
#include "runtime/client/executor/holds.h"
#include "runtime/client/executor/idling.h"
#include "runtime/client/executor/kernels.h"
#include "runtime/client/executor/ready_list.h"

/* The bytes behind a typical task that hold its buffers and arguments. */
static const size_t PREFETCHED_TAIL = 192;

/* starpu_task_get_current_data_node reads StarPU's private list of the carrier's buffers, which has
 * STARPU_NMAXBUFS entries unless the carrier has more. So that the list is long enough for every task, a
 * carrier is padded with an empty handle. */
static struct {
    starpu_data_handle_t handle;
    atomic_uint most_buffers; /* of any task so far */
} padding;

void lw_cpu_lists_start(void)
{
    padding.most_buffers = 0;
    starpu_void_data_register(&padding.handle);
    starpu_data_set_sequential_consistency_flag(padding.handle, 0);
}

void lw_cpu_lists_stop(void)
{
    starpu_data_unregister_no_coherency(padding.handle);
}

static bool reads(const struct lw_client_task *task, const struct lw_replica *replica)
{
    for (unsigned i = 0; i < task->buffer_count; i++)
        if (task->replicas[i] == replica && task->modes[i] & STARPU_R)
            return true;
    return false;
}

void lw_cpu_lists_submit(struct lw_client_task *task)
{
    if (task->buffer_count > padding.most_buffers)
        padding.most_buffers = task->buffer_count;
    task->is_listed = true;
    lw_action_open(&task->action, NULL);
    for (unsigned i = 0; i < task->buffer_count; i++) {
        struct lw_replica *replica = task->replicas[i];
        if (!replica->is_held)
            lw_holds_take(replica, reads(task, replica));
        task->interfaces[i] = replica->on_host;
        lw_action_add_use(&task->action, &task->uses[i], &replica->users, task->modes[i] & STARPU_W);
    }
    int64_t queued = task->done.queued;
    if (lw_action_release(&task->action))
        lw_ready_list_add(&task->action.node, queued);
}

/* Runs tasks until none is ready, or StarPU has one of its own. */
static void follow_list(int worker, unsigned most_buffers)
{
    struct lw_client_task *task = lw_ready_list_exchange(NULL, 0, worker, most_buffers);
    if (!task)
        return;
    lw_idling_note_work();
    task->done.picked = lw_now();
    while (task) {
        lw_kernels_run_on_cpu(task, worker);
        struct lw_queue_node *released = lw_action_finish(&task->action);
        struct lw_client_task *next = NULL;
        if (lw_idling_has_ready(LW_IDLING_SCHEDULED, worker))
            lw_ready_list_add(released, task->done.end);
        else
            next = lw_ready_list_exchange(released, task->done.end, worker, most_buffers);
        int64_t now = lw_now();
        if (next) {
            lw_prefetch(next, sizeof *next + PREFETCHED_TAIL);
            next->done.picked = now;
        }
        lw_tasks_end(task, now);
        task = next;
    }
}

static void carry(void *buffers[], void *unused)
{
    (void)buffers, (void)unused;
    struct starpu_task *carrier = starpu_task_get_current();
    struct starpu_task original = *carrier;
    unsigned most_buffers = (unsigned)STARPU_MAX(carrier->nbuffers, STARPU_NMAXBUFS);
    int worker = starpu_worker_get_id();
    lw_idling_count(LW_IDLING_SCHEDULED, worker, -1);
    do
        follow_list(worker, most_buffers);
    while (padding.most_buffers <= most_buffers && !lw_idling_has_ready(LW_IDLING_SCHEDULED, worker) &&
           lw_idling_await_listed(worker));
    lw_carrier_undress(carrier, &original);
}

static void pad(struct starpu_task *carrier, unsigned count)
{
    starpu_data_handle_t *handles = lw_allocate(count, sizeof(starpu_data_handle_t));
    enum starpu_data_access_mode *modes = lw_allocate(count, sizeof *modes);
    for (unsigned i = 0; i < count; i++) {
        handles[i] = padding.handle;
        modes[i] = STARPU_R;
    }
    lw_carrier_set_buffers(carrier, count, handles, modes);
    free(handles);
    free(modes);
}

void lw_cpu_lists_start_carrier(int worker)
{
    static struct starpu_codelet codelet = {
        .cpu_funcs = {carry}, .nbuffers = STARPU_VARIABLE_NBUFFERS, .name = "laneway list"};
    struct starpu_task *carrier = lw_carrier_create(&codelet, worker, NULL);
    unsigned most_buffers = padding.most_buffers;
    if (most_buffers > STARPU_NMAXBUFS)
        pad(carrier, most_buffers);
    lw_idling_count(LW_IDLING_SCHEDULED, worker, 1);
    lw_carrier_submit(carrier);
}
