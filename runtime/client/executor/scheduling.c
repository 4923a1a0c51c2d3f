#include "runtime/client/executor/scheduling.h"

#include "common/time.h"
#include "runtime/client/executor/carriers.h"
#include "runtime/client/executor/idling.h"
#include "runtime/client/executor/kernels.h"

static atomic_int open_tasks;

static void on_ready(void *context)
{
    struct lw_client_task *task = context;
    task->done.ready = lw_now();
    lw_idling_count(LW_IDLING_SCHEDULED, task->pinned, 1);
    /* StarPU's scheduler may give the task to any worker, and not let another take it. */
    lw_idling_wake(INT_MAX);
}

static void on_picked(void *context)
{
    struct lw_client_task *task = context;
    task->done.picked = lw_now();
    /* While its inputs are fetched, only this lane need wait for it. */
    lw_idling_count(LW_IDLING_SCHEDULED, starpu_worker_get_id(), 1);
    lw_idling_count(LW_IDLING_SCHEDULED, task->pinned, -1);
}

static void carry(void *buffers[], void *context)
{
    struct lw_client_task *task = context;
    struct starpu_task *carrier = starpu_task_get_current();
    struct starpu_task original = *carrier;
    int worker = starpu_worker_get_id();
    lw_idling_count(LW_IDLING_SCHEDULED, worker, -1);
    lw_idling_note_work();
    memcpy(task->interfaces, buffers, task->buffer_count * sizeof *buffers);
    lw_kernels_run_on_cpu(task, worker);
    lw_carrier_undress(carrier, &original);
}

static void on_finished(void *context)
{
    int64_t now = lw_now();
    if (starpu_cuda_worker_get_count())
        lw_cuda_settle_copies();
    open_tasks--;
    lw_tasks_end(context, now);
}

void lw_scheduling_submit(struct lw_client_task *task)
{
    static struct starpu_codelet codelet = {.cpu_funcs = {carry}, .nbuffers = STARPU_VARIABLE_NBUFFERS};
    struct starpu_task *carrier = lw_carrier_create(&codelet, task->pinned, task);
    carrier->name = task->codelet->starpu.name;
    carrier->priority = task->priority;
    carrier->prologue_callback_func = on_ready;
    carrier->prologue_callback_pop_func = on_picked;
    carrier->callback_func = on_finished;
    lw_carrier_set_buffers(carrier, task->buffer_count, task->handles, task->modes);
    open_tasks++;
    lw_carrier_submit(carrier);
}

bool lw_scheduling_has_tasks(void)
{
    return open_tasks > 0;
}
