#include "runtime/client/executor/launches.h"

#include "common/memory.h"
#include "common/time.h"
#include "runtime/client/executor/kernels.h"
#include "runtime/client/executor/ready_list.h"
#include "runtime/client/executor/throttle.h"
#include "runtime/starpu/layouts.h"

enum {
    /* With so many tasks about, the delay with which CUPTI gives their times is made up for. */
    MANY_TASKS = 12,
    /* Its first use takes a millisecond, and a read-back would have to wait for the times of the tasks before
     * it. So it times kernels only after this many in a row. */
    STEADY_RUN = 64,
    REMEMBERED_ENDS = 256
};

struct running {
    struct lw_cuda_launch launch;
    struct lw_span *span;
};

static struct lane {
    _Alignas(64) struct running *ring;
    int64_t launched, ended;
    int64_t last_read_back; /* by the count of launches, or 0 */
    struct {
        int64_t task, time;
    } ends[REMEMBERED_ENDS]; /* of its latest tasks, by their ids */
    struct lw_throttle throttle;
} lanes[STARPU_NMAXWORKERS];

void lw_launches_start(const struct lw_site *site)
{
    for (int worker = 0; worker < site->binding.lanes[LW_CUDA]; worker++) {
        lanes[worker].ring = lw_allocate(LW_MOST_RUNNING, sizeof(struct running));
        if (site->settings.gpu_share)
            lanes[worker].throttle =
                lw_throttle_open(site->devices[worker].uuid, (int)site->settings.gpu_share);
    }
}

void lw_launches_stop(void)
{
    for (int worker = 0; worker < STARPU_NMAXWORKERS; worker++) {
        free(lanes[worker].ring);
        if (lanes[worker].throttle.percent)
            lw_throttle_close(&lanes[worker].throttle);
    }
    memset(lanes, 0, sizeof lanes);
}

int64_t lw_launches_count(int worker)
{
    return lanes[worker].launched;
}

int lw_launches_running(int worker)
{
    return (int)(lanes[worker].launched - lanes[worker].ended);
}

bool lw_launches_keep_gpu_busy(int worker, int count)
{
    const struct lane *lane = &lanes[worker];
    return lw_launches_running(worker) >= count &&
           lw_cuda_span_progress(lane->ring[(lane->launched - count) % LW_MOST_RUNNING].span) ==
               LW_SPAN_RUNNING;
}

static void append(struct lane *lane, struct lw_cuda_launch launch, struct lw_span *span)
{
    lane->ring[lane->launched++ % LW_MOST_RUNNING] = (struct running){launch, span};
}

void lw_launches_add_task(int worker, struct lw_client_task *task, struct starpu_task *carrier, bool follows,
                          int waiting)
{
    struct lane *lane = &lanes[worker];
    if (lane->throttle.percent)
        task->done.throttled = lw_throttle_enter(&lane->throttle);
    task->done.launched = lw_now();
    int running = lw_launches_running(worker);
    if (!lw_kernels_running(worker).task)
        lw_kernels_set_running(worker, task, task->done.launched);
    bool is_one_of_many = (follows || waiting) && running + waiting >= MANY_TASKS &&
                          lane->launched - lane->last_read_back >= STEADY_RUN;
    struct lw_span *span = lw_cuda_begin_span(follows, is_one_of_many);
    lw_kernels_call(task, carrier, worker);
    lw_cuda_end_span(span);
    append(lane, (struct lw_cuda_launch){.task = task}, span);
    if (lane->throttle.percent)
        lw_throttle_leave(&lane->throttle, lw_cuda_await_span(span));
}

void lw_launches_add_read_back(int worker, struct lw_read_back *read_back)
{
    void *buffer = read_back->region.start;
    read_back->region = lw_layout_region_of_replica(read_back->handle, &read_back->shape,
                                                    starpu_worker_get_memory_node((unsigned)worker));
    struct lw_span *span =
        lw_cuda_read_back(buffer, read_back->region.start, (size_t)read_back->copied.bytes);
    read_back->region.start = buffer;
    append(&lanes[worker], (struct lw_cuda_launch){.read_back = read_back}, span);
    lanes[worker].last_read_back = lanes[worker].launched;
}

/* A task that was launched behind its predecessor was ready only when that had ended. */
static void settle_task(struct lane *lane, struct lw_client_task *task, struct lw_span *span)
{
    struct lw_done_event *done = &task->done;
    lw_cuda_settle_span(span, &done->start, &done->end);
    if (lane->ends[task->predecessor % REMEMBERED_ENDS].task == task->predecessor)
        done->ready = STARPU_MAX(
            done->ready, STARPU_MIN(lane->ends[task->predecessor % REMEMBERED_ENDS].time, done->start));
    lane->ends[done->task % REMEMBERED_ENDS].task = done->task;
    lane->ends[done->task % REMEMBERED_ENDS].time = done->end;
}

static void end_oldest(int worker)
{
    struct lane *lane = &lanes[worker];
    struct running oldest = lane->ring[lane->ended++ % LW_MOST_RUNNING];
    struct lw_client_task *task = oldest.launch.task;
    if (task)
        settle_task(lane, task, oldest.span);
    else
        lw_cuda_settle_read_back(oldest.span, oldest.launch.read_back->copied);
    int64_t now = lw_now();
    lw_kernels_set_running(
        worker, lw_launches_running(worker) ? lane->ring[lane->ended % LW_MOST_RUNNING].launch.task : NULL,
        now);
    if (task) {
        lw_cuda_settle_copies();
        lw_tasks_end(task, now);
    } else {
        lw_ready_list_add(&oldest.launch.read_back->send->node, now);
    }
}

bool lw_launches_poll(int worker)
{
    const struct lane *lane = &lanes[worker];
    enum lw_span_state state = LW_SPAN_ENDED;
    while (lw_launches_running(worker) &&
           (state = lw_cuda_span_state(lane->ring[lane->ended % LW_MOST_RUNNING].span)) == LW_SPAN_ENDED)
        end_oldest(worker);
    return state != LW_SPAN_FAILED;
}

void lw_launches_end(int worker, int64_t count)
{
    while (lanes[worker].ended < count)
        end_oldest(worker);
}
