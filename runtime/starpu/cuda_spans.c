/* Times the tasks of CUDA lanes. A span has one of three forms, the most exact first and the cheapest last:
 * between two events; from the end of the span before it to one event; or as CUPTI has recorded its kernels.
 * All of this runs on the lane's own thread. */
#include "runtime/starpu/cuda.h"

#include "common/error.h"
#include "common/memory.h"
#include "common/time.h"
#include "runtime/starpu/cuda_timing.h"
#include "runtime/starpu/kernel_watch.h"

#include <starpu.h>
#include <sys/param.h>
#include <utlist.h>

/* While more kernels are running, their times are fetched this rarely. */
static const int64_t FETCH_INTERVAL = 250 * LW_MICROSECOND;
/* Times that have not come so long after their kernels are taken to be lost. */
static const int64_t FETCH_PATIENCE = LW_SECOND;

struct lw_span {
    cudaEvent_t start, end;
    cudaEvent_t
        fence;     /* in place of `end` if the call is recorded: it has no time, and costs the GPU nothing */
    int64_t begun; /* on the host, or 0 if `start` is used */
    int64_t number;
    int64_t awaited_since; /* for its times to come, or 0 */
    struct lw_watched_call call;
    struct lw_span *next;
};

static struct lane {
    _Alignas(64) struct lw_span *spare;
    /* Unless they have been settled: the newest, and the newest whose task may use host memory. */
    struct lw_span *newest, *host_user;
    int64_t begun, ended; /* counts of spans: the second, as far as it has been seen */
    int64_t busy_until, fetched;
    bool is_recording;
} lanes[STARPU_MAXCUDADEVS];

static bool is_watching;
static atomic_bool has_lost_times;

static struct lane *own_lane(void)
{
    return &lanes[starpu_worker_get_id()];
}

bool lw_cuda_claim_cupti(void)
{
    return is_watching = lw_kernel_watch_start();
}

void lw_cuda_release_cupti(void)
{
    lw_kernel_watch_stop();
    is_watching = false;
}

static void free_spans(void *unused)
{
    (void)unused;
    for (struct lw_span *span = own_lane()->spare, *next; span; span = next) {
        next = span->next;
        cudaEventDestroy(span->start);
        cudaEventDestroy(span->end);
        cudaEventDestroy(span->fence);
        free(span);
    }
    *own_lane() = (struct lane){0};
}

void lw_cuda_free_spans(void)
{
    starpu_execute_on_each_worker(free_spans, NULL, STARPU_CUDA);
}

static struct lw_span *take_span(struct lane *lane)
{
    struct lw_span *span = lane->spare;
    if (span) {
        lane->spare = span->next;
        return span;
    }
    span = lw_allocate(1, sizeof *span);
    cudaEventCreate(&span->start);
    cudaEventCreate(&span->end);
    cudaEventCreateWithFlags(&span->fence, cudaEventDisableTiming);
    return span;
}

static cudaEvent_t last_event(const struct lw_span *span)
{
    return span->call.is_recorded ? span->fence : span->end;
}

static struct lw_span *begin_span(struct lane *lane, bool follows, bool is_one_of_many)
{
    struct lw_span *span = take_span(lane);
    const struct lw_span *earlier = follows ? lane->newest : NULL;
    bool is_recorded = is_watching && is_one_of_many && !has_lost_times;
    if (is_recorded != lane->is_recording)
        lw_kernel_watch_record(is_recorded ? 1 : -1);
    lane->is_recording = is_recorded;
    lane->newest = span;
    lw_cuda_timing_keep_anchor(starpu_worker_get_id());
    span->call = (struct lw_watched_call){.stream = starpu_cuda_get_local_stream(),
                                          .earlier = earlier ? last_event(earlier) : NULL,
                                          .is_recorded = is_recorded};
    span->number = ++lane->begun;
    span->awaited_since = 0;
    span->begun = earlier || is_recorded ? lw_now() : 0;
    if (!span->begun)
        cudaEventRecord(span->start, span->call.stream);
    return span;
}

struct lw_span *lw_cuda_begin_span(bool follows, bool is_one_of_many)
{
    struct lane *lane = own_lane();
    if (follows && lane->host_user)
        cudaEventSynchronize(last_event(lane->host_user));
    struct lw_span *span = begin_span(lane, follows, is_one_of_many);
    if (is_watching)
        lw_kernel_watch_enter(&span->call, starpu_worker_get_id());
    return span;
}

void lw_cuda_end_span(struct lw_span *span)
{
    if (is_watching)
        lw_kernel_watch_leave(starpu_worker_get_id());
    if (span->call.uses_host)
        own_lane()->host_user = span;
    if (!span->call.kernels)
        span->call.is_recorded = false;
    if (!span->call.is_recorded && span->call.kernels)
        lw_kernel_watch_forget(&span->call);
    cudaEventRecord(last_event(span), span->call.stream);
}

static cudaError_t query(struct lane *lane, const struct lw_span *span)
{
    cudaError_t error = span->number <= lane->ended ? cudaSuccess : cudaEventQuery(last_event(span));
    if (!error)
        lane->ended = MAX(lane->ended, span->number);
    return error;
}

enum lw_span_state lw_cuda_span_progress(struct lw_span *span)
{
    struct lane *lane = own_lane();
    bool was_known = span->number <= lane->ended;
    cudaError_t error = query(lane, span);
    if (error)
        return error == cudaErrorNotReady ? LW_SPAN_RUNNING : LW_SPAN_FAILED;
    /* A query takes a microsecond, and one of the newest may save all those between. */
    if (!was_known && lane->begun > span->number + 1)
        query(lane, lane->newest);
    return LW_SPAN_ENDED;
}

/* For a span whose work has ended. Says whether its times have come, or never will. */
static bool fetch_times(struct lane *lane, struct lw_span *span, bool is_urgent)
{
    int64_t now = lw_now();
    bool is_idle = query(lane, lane->newest) != cudaErrorNotReady;
    span->awaited_since = span->awaited_since ? span->awaited_since : now;
    if (is_urgent || is_idle || now - lane->fetched >= FETCH_INTERVAL) {
        lw_kernel_watch_fetch();
        lane->fetched = lw_now();
    }
    return !span->call.missing || has_lost_times || (is_idle && now - span->awaited_since > FETCH_PATIENCE);
}

enum lw_span_state lw_cuda_span_state(struct lw_span *span)
{
    enum lw_span_state state = lw_cuda_span_progress(span);
    bool lacks_times = state == LW_SPAN_ENDED && span->call.missing && !fetch_times(own_lane(), span, false);
    return lacks_times ? LW_SPAN_RUNNING : state;
}

int64_t lw_cuda_await_span(struct lw_span *span)
{
    cudaEventSynchronize(span->end);
    return lw_cuda_timing_between(span->start, span->end);
}

static void await_times(struct lane *lane, struct lw_span *span)
{
    while (span->call.missing && !fetch_times(lane, span, true))
        continue;
    if (!span->call.missing)
        return;
    lw_kernel_watch_forget(&span->call);
    span->call.start = span->begun;
    span->call.end = span->awaited_since;
    if (!atomic_exchange(&has_lost_times, true))
        lw_warn("CUPTI has lost the times of some kernels, so the trace has them too long. CUDA events time "
                "the rest");
}

void lw_cuda_settle_span(struct lw_span *span, int64_t *start, int64_t *end)
{
    struct lane *lane = own_lane();
    if (span->call.is_recorded) {
        await_times(lane, span);
        *start = span->call.start;
        *end = span->call.end;
    } else {
        *end = lw_cuda_timing_time_of(starpu_worker_get_id(), span->end);
        *start = span->begun ? span->begun : *end - lw_cuda_timing_between(span->start, span->end);
    }
    if (span->begun)
        *start = MIN(MAX(*start, lane->busy_until), *end);
    lane->busy_until = *end;
    lane->ended = MAX(lane->ended, span->number);
    if (lane->newest == span)
        lane->newest = NULL;
    if (lane->host_user == span)
        lane->host_user = NULL;
    LL_PREPEND(lane->spare, span);
}

struct lw_span *lw_cuda_read_back(void *to, const void *from, size_t size)
{
    struct lw_span *span = begin_span(own_lane(), true, false);
    cudaError_t error = cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToHost, span->call.stream);
    if (error)
        STARPU_CUDA_REPORT_ERROR(error);
    cudaEventRecord(span->end, span->call.stream);
    return span;
}

void lw_cuda_settle_read_back(struct lw_span *span, struct lw_copied copied)
{
    int64_t start;
    int64_t end;
    lw_cuda_settle_span(span, &start, &end);
    lw_cuda_timing_record_read_back(starpu_worker_get_id(), copied, start, end);
}
