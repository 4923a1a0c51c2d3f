#include "runtime/client/executor/kernels.h"

#include "common/array.h"
#include "common/time.h"
#include "runtime/client/executor/carriers.h"
#include "runtime/process/core_meter.h"
#include "runtime/starpu/versions.h"

/* Measuring the CPU time of a shorter kernel would cost too much of it. */
static const int64_t SHORTEST_MEASURED = 500 * LW_MICROSECOND;

struct lane {
    _Alignas(64) _Atomic int64_t task;
    _Atomic int64_t since;
    const char *_Atomic codelet;
    struct lw_core_meter meter;
    bool ran_long;             /* its last CPU kernel */
    lw_extents custom_buffers; /* of the CPU kernel that it runs */
};

static struct {
    const struct lw_site *site;
    bool is_traced;
    struct lane lanes[STARPU_NMAXWORKERS];
} kernels;

void lw_kernels_start(const struct lw_site *site)
{
    kernels.site = site;
    kernels.is_traced = lw_settings_want_trace(&site->settings);
}

void lw_kernels_stop(void)
{
    for (int worker = 0; worker < STARPU_NMAXWORKERS; worker++) {
        lw_core_meter_close(&kernels.lanes[worker].meter);
        free(kernels.lanes[worker].custom_buffers.at);
    }
    memset(&kernels, 0, sizeof kernels);
}

void lw_kernels_set_running(int worker, const struct lw_client_task *task, int64_t since)
{
    struct lane *lane = &kernels.lanes[worker];
    atomic_store_explicit(&lane->since, since, memory_order_relaxed);
    atomic_store_explicit(&lane->codelet, task ? task->codelet->starpu.name : NULL, memory_order_relaxed);
    atomic_store_explicit(&lane->task, task ? task->done.task : 0, memory_order_release);
}

struct lw_running_task lw_kernels_running(int worker)
{
    const struct lane *lane = &kernels.lanes[worker];
    int64_t task = lane->task;
    return (struct lw_running_task){task, lane->since, lane->codelet};
}

int lw_kernels_worker_of_thread(void)
{
    int worker = starpu_worker_get_id();
    if (worker < 0)
        worker = lw_lane_of_thread_name();
    return worker >= 0 && worker < lw_binding_lane_count(&kernels.site->binding) ? worker : -1;
}

/* The interfaces are asked before the kernel runs, since their code may fault, and free may be called while a
 * fault is served. */
static void note_custom_buffers(struct lane *lane, const struct lw_client_task *task)
{
    for (unsigned i = 0; i < task->buffer_count; i++) {
        const struct starpu_data_interface_ops *operations = starpu_data_get_interface_ops(task->handles[i]);
        if (operations->interfaceid < STARPU_MAX_INTERFACE_ID || !operations->to_pointer)
            continue;
        uintptr_t start = (uintptr_t)operations->to_pointer(task->interfaces[i], STARPU_MAIN_RAM);
        struct lw_extent extent = {start, start + starpu_data_get_alloc_size(task->handles[i])};
        *LW_APPEND(lane->custom_buffers) = extent;
    }
}

bool lw_kernels_have_within_buffer(const void *address)
{
    int worker = starpu_worker_get_id();
    if (worker < 0 || !kernels.lanes[worker].task)
        return false;
    const lw_extents *buffers = &kernels.lanes[worker].custom_buffers;
    for (size_t i = 0; i < buffers->count; i++)
        if ((uintptr_t)address > buffers->at[i].start && (uintptr_t)address < buffers->at[i].end)
            return true;
    return false;
}

void lw_kernels_call(struct lw_client_task *task, struct starpu_task *carrier, int worker)
{
    task->done.lane = kernels.site->first_lane + worker;
    void **buffers = lw_carrier_dress(carrier, task);
    lw_pager_begin_task();
    task->codelet->functions[task->kind](buffers, task->arguments);
    lw_pager_end_task(worker, &task->returned, &task->paging);
    task->result = lw_starpu_take_result(carrier, &task->result_size);
}

/* A long kernel is likely to be followed by another, which is worth a fresh reading. Returns the time. */
static int64_t prepare_meter(struct lane *lane)
{
    int64_t now = lw_now();
    if (!kernels.is_traced ||
        now - lane->meter.time <= (lane->ran_long ? LW_CORE_METER_PERIOD / 50 : LW_CORE_METER_PERIOD))
        return now;
    lw_core_meter_read(&lane->meter, now);
    return lw_now();
}

/* What the lane did between the meter's reading and the kernel is unknown, so that must be short beside it.
 */
static void measure_kernel(struct lane *lane, struct lw_done_event *done)
{
    int64_t length = done->end - done->start;
    lane->ran_long = length >= SHORTEST_MEASURED;
    if (!lane->ran_long || length < 4 * (done->start - lane->meter.time))
        return;
    struct lw_core_share share = lw_core_meter_measure(&lane->meter, done->start, done->end, 0);
    done->cpu_time = STARPU_MAX(share.cpu_time, 1);
    done->preempted = STARPU_MIN(share.preempted, length - done->cpu_time);
}

void lw_kernels_run_on_cpu(struct lw_client_task *task, int worker)
{
    struct lane *lane = &kernels.lanes[worker];
    struct starpu_task *carrier = starpu_task_get_current();
    lane->custom_buffers.count = 0;
    if (task->has_custom_buffer)
        note_custom_buffers(lane, task);
    task->done.start = task->done.launched = prepare_meter(lane);
    lw_kernels_set_running(worker, task, task->done.start);
    lw_kernels_call(task, carrier, worker);
    task->done.end = lw_now();
    if (kernels.is_traced)
        measure_kernel(lane, &task->done);
    lw_kernels_set_running(worker, NULL, 0);
}
