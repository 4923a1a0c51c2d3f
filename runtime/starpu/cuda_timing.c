#include "runtime/starpu/cuda_timing.h"

#include "common/memory.h"
#include "common/time.h"
#include "runtime/starpu/layouts.h"
#include "runtime/starpu/versions.h"

#include <errno.h>
#include <pthread.h>
#include <starpu.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <utlist.h>

/* An anchor is renewed after this long. CUDA gives the time between two events as a float, which still
 * resolves 30 ns at this distance. */
static const int64_t ANCHOR_LIFE = 250 * LW_MILLISECOND;
/* An anchor that takes longer has queued behind other work, and tells little. */
static const int64_t ANCHOR_PATIENCE = 100 * LW_MICROSECOND;

/* StarPU has a stream for each direction, and one for the copies from each other GPU. */
enum {
    FIRST_PEER_QUEUE = LW_TO_HOST + 1,
    QUEUES = FIRST_PEER_QUEUE + STARPU_MAXCUDADEVS
};

struct copy_span {
    cudaEvent_t start, end;
    struct lw_copy_event copy;
    int64_t begun; /* on the host */
    int queue;     /* copies of one queue end in order */
    struct copy_span *prev, *next;
};

struct gpu {
    int ordinal, device;
    pthread_mutex_t lock; /* for all below */
    cudaStream_t anchor_stream;
    cudaEvent_t anchor, next_anchor;
    int64_t anchored, tried;
    struct copy_span *spare, *copies;
    int64_t copied_until[LW_TO_HOST + 1];
    atomic_bool copying;
};

static struct {
    struct lw_timing_setup setup;
    struct gpu *gpus; /* by StarPU worker */
    pthread_mutex_t lock;
    struct lw_events events;
    atomic_bool has_events;
} timing = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void record(const struct lw_event *event)
{
    pthread_mutex_lock(&timing.lock);
    lw_events_add(&timing.events, event);
    timing.has_events = true;
    pthread_mutex_unlock(&timing.lock);
}

static void renew_anchor(struct gpu *gpu, int64_t patience)
{
    int64_t before = gpu->tried = lw_now();
    cudaEventRecord(gpu->next_anchor, gpu->anchor_stream);
    while (cudaEventQuery(gpu->next_anchor) == cudaErrorNotReady)
        if (lw_now() - before > patience)
            return;
    int64_t error = (lw_now() - before) / 2;
    if (2 * error > patience)
        return;
    cudaEvent_t old = gpu->anchor;
    gpu->anchor = gpu->next_anchor;
    gpu->next_anchor = old;
    gpu->anchored = before + error;
    if (patience == ANCHOR_PATIENCE)
        record(&LW_EVENT(DEVICE_CLOCK, device_clock, timing.setup.rank, .time = gpu->anchored, .error = error,
                         .device = gpu->device)
                    .header);
}

int64_t lw_cuda_timing_between(cudaEvent_t start, cudaEvent_t end)
{
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, end);
    return (int64_t)(1e6 * milliseconds);
}

static void start_on_lane(void *unused)
{
    (void)unused;
    struct gpu *gpu = &timing.gpus[starpu_worker_get_id()];
    cudaStreamCreateWithFlags(&gpu->anchor_stream, cudaStreamNonBlocking);
    cudaEventCreate(&gpu->anchor);
    cudaEventCreate(&gpu->next_anchor);
    /* The first anchors are slow to record and so imprecise, but they are accepted, since there must be
     * one. */
    renew_anchor(gpu, INT64_MAX);
    renew_anchor(gpu, INT64_MAX);
    renew_anchor(gpu, ANCHOR_PATIENCE);
}

static void stop_on_lane(void *unused)
{
    (void)unused;
    struct gpu *gpu = &timing.gpus[starpu_worker_get_id()];
    DL_CONCAT(gpu->spare, gpu->copies);
    struct copy_span *span;
    struct copy_span *next;
    DL_FOREACH_SAFE (gpu->spare, span, next) {
        cudaEventDestroy(span->start);
        cudaEventDestroy(span->end);
        free(span);
    }
    cudaEventDestroy(gpu->anchor);
    cudaEventDestroy(gpu->next_anchor);
    cudaStreamDestroy(gpu->anchor_stream);
}

void lw_cuda_start_timing(const struct lw_timing_setup *setup)
{
    timing.setup = *setup;
    timing.gpus = lw_allocate((size_t)setup->device_count, sizeof *timing.gpus);
    for (int i = 0; i < setup->device_count; i++)
        timing.gpus[i] = (struct gpu){setup->devices[i].ordinal, setup->first_device + i,
                                      .lock = PTHREAD_MUTEX_INITIALIZER};
    starpu_execute_on_each_worker(start_on_lane, NULL, STARPU_CUDA);
}

void lw_cuda_stop_timing(void)
{
    starpu_execute_on_each_worker(stop_on_lane, NULL, STARPU_CUDA);
    lw_events_free(&timing.events);
    free(timing.gpus);
}

void lw_cuda_timing_keep_anchor(int worker)
{
    struct gpu *gpu = &timing.gpus[worker];
    pthread_mutex_lock(&gpu->lock);
    if (lw_now() - gpu->tried > ANCHOR_LIFE)
        renew_anchor(gpu, ANCHOR_PATIENCE);
    pthread_mutex_unlock(&gpu->lock);
}

int64_t lw_cuda_timing_time_of(int worker, cudaEvent_t event)
{
    struct gpu *gpu = &timing.gpus[worker];
    pthread_mutex_lock(&gpu->lock);
    int64_t time = gpu->anchored + lw_cuda_timing_between(gpu->anchor, event);
    pthread_mutex_unlock(&gpu->lock);
    return time;
}

static struct copy_span *begin_span(struct gpu *gpu, cudaStream_t stream)
{
    lw_cuda_timing_keep_anchor((int)(gpu - timing.gpus));
    pthread_mutex_lock(&gpu->lock);
    struct copy_span *span = gpu->spare;
    if (span)
        DL_DELETE(gpu->spare, span);
    pthread_mutex_unlock(&gpu->lock);
    if (!span) {
        span = lw_allocate(1, sizeof *span);
        cudaEventCreate(&span->start);
        cudaEventCreate(&span->end);
    }
    span->begun = lw_now();
    cudaEventRecord(span->start, stream);
    return span;
}

static void read_times(const struct gpu *gpu, struct copy_span *span)
{
    span->copy.start = gpu->anchored + lw_cuda_timing_between(gpu->anchor, span->start);
    span->copy.end = span->copy.start + lw_cuda_timing_between(span->start, span->end);
}

static struct gpu *gpu_of_node(unsigned node)
{
    struct gpu *gpu = timing.gpus;
    while (gpu->ordinal != starpu_memory_node_get_devid(node))
        gpu++;
    return gpu;
}

static bool is_gpu(unsigned node)
{
    return starpu_node_get_kind(node) == STARPU_CUDA_RAM;
}

static cudaError_t copy_bytes(void *to, unsigned to_node, const void *from, unsigned from_node, size_t size,
                              cudaStream_t stream)
{
    if (is_gpu(to_node) && is_gpu(from_node))
        return cudaMemcpyPeerAsync(to, starpu_memory_node_get_devid(to_node), from,
                                   starpu_memory_node_get_devid(from_node), size, stream);
    return cudaMemcpyAsync(to, from, size, is_gpu(to_node) ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost,
                           stream);
}

/* Replicas have no gaps. */
static void copy_pieces(const void *to, unsigned to_node, const void *from, unsigned from_node,
                        cudaStream_t stream)
{
    struct lw_shape shape;
    struct lw_shape room;
    struct lw_region target = lw_layout_read(to, &room);
    struct lw_region source = lw_layout_read(from, &shape);
    lw_layout_require_same(&room, &shape);
    size_t sizes[LW_PIECES];
    lw_shape_pieces(&shape, sizes);
    cudaError_t error = cudaSuccess;
    for (int i = 0; i < LW_PIECES && !error; i++)
        if (sizes[i])
            error = copy_bytes(lw_region_piece(&target, i), to_node, lw_region_piece(&source, i), from_node,
                               sizes[i], stream);
    if (error)
        STARPU_CUDA_REPORT_ERROR(error);
}

/* A copy between two GPUs runs on the one that receives, and is recorded as a copy to it. */
static int copy(void *from, unsigned from_node, void *to, unsigned to_node, cudaStream_t stream)
{
    enum lw_direction direction = is_gpu(to_node) ? LW_TO_DEVICE : LW_TO_HOST;
    struct gpu *gpu = gpu_of_node(is_gpu(to_node) ? to_node : from_node);
    struct lw_copied copied = timing.setup.identify(from);
    if (is_gpu(to_node))
        lw_starpu_share_indices(to, from);
    int current = lw_cuda_current();
    if (current != gpu->ordinal)
        cudaSetDevice(gpu->ordinal);
    struct copy_span *span = begin_span(gpu, stream);
    copy_pieces(to, to_node, from, from_node, stream);
    cudaEventRecord(span->end, stream);
    if (current != gpu->ordinal)
        cudaSetDevice(current);

    span->copy = LW_EVENT(COPY, copy, timing.setup.rank, .handle = copied.handle, .bytes = copied.bytes,
                          .device = gpu->device, .direction = direction);
    span->copy.from_gpu = is_gpu(to_node) && is_gpu(from_node);
    span->copy.source = span->copy.from_gpu ? gpu_of_node(from_node)->device : 0;
    span->queue =
        span->copy.from_gpu ? FIRST_PEER_QUEUE + starpu_memory_node_get_devid(from_node) : (int)direction;
    pthread_mutex_lock(&gpu->lock);
    DL_APPEND(gpu->copies, span);
    gpu->copying = true;
    pthread_mutex_unlock(&gpu->lock);
    return -EAGAIN;
}

const struct starpu_data_copy_methods *lw_cuda_copy_methods(void)
{
    static const struct starpu_data_copy_methods methods = {
        .ram_to_cuda_async = copy, .cuda_to_ram_async = copy, .cuda_to_cuda_async = copy};
    return &methods;
}

static int by_end(const struct copy_span *one, const struct copy_span *other)
{
    return (one->copy.end > other->copy.end) - (one->copy.end < other->copy.end);
}

static struct copy_span *take_ended_copies(struct gpu *gpu)
{
    bool under_way[QUEUES] = {false};
    struct copy_span *ended = NULL;
    struct copy_span *span;
    struct copy_span *next;
    DL_FOREACH_SAFE (gpu->copies, span, next) {
        bool *blocked = &under_way[span->queue];
        *blocked = *blocked || cudaEventQuery(span->end) != cudaSuccess;
        if (*blocked)
            continue;
        DL_DELETE(gpu->copies, span);
        read_times(gpu, span);
        DL_APPEND(ended, span);
    }
    DL_SORT(ended, by_end);
    return ended;
}

/* The trace has one row for all copies to a GPU. Where copies from several sources overlap, each is recorded
 * from the end of the one before. */
static void record_copy(struct gpu *gpu, struct lw_copy_event *copy)
{
    int64_t *until = &gpu->copied_until[copy->direction];
    copy->start = MAX(copy->start, *until);
    copy->end = *until = MAX(copy->end, copy->start);
    record(&copy->header);
}

void lw_cuda_timing_record_read_back(int worker, struct lw_copied copied, int64_t start, int64_t end)
{
    struct gpu *gpu = &timing.gpus[worker];
    const struct copy_span *other;
    pthread_mutex_lock(&gpu->lock);
    /* A copy of StarPU's that is under way keeps its whole time, and this one then has none. */
    DL_SEARCH_SCALAR(gpu->copies, other, queue, LW_TO_HOST);
    if (other)
        start = end = MAX(gpu->copied_until[LW_TO_HOST], MIN(start, other->begun));
    record_copy(gpu,
                &LW_EVENT(COPY, copy, timing.setup.rank, .start = start, .end = end, .handle = copied.handle,
                          .bytes = copied.bytes, .device = gpu->device, .direction = LW_TO_HOST));
    pthread_mutex_unlock(&gpu->lock);
}

static void settle_copies_of(struct gpu *gpu)
{
    pthread_mutex_lock(&gpu->lock);
    struct copy_span *ended = take_ended_copies(gpu);
    struct copy_span *span;
    DL_FOREACH (ended, span)
        record_copy(gpu, &span->copy);
    DL_CONCAT(gpu->spare, ended);
    gpu->copying = gpu->copies != NULL;
    pthread_mutex_unlock(&gpu->lock);
}

void lw_cuda_settle_copies(void)
{
    for (int i = 0; i < timing.setup.device_count; i++)
        if (timing.gpus[i].copying)
            settle_copies_of(&timing.gpus[i]);
}

void lw_cuda_collect(struct lw_events *events)
{
    if (!timing.has_events)
        return;
    pthread_mutex_lock(&timing.lock);
    const struct lw_event *event;
    for (size_t at = 0; (event = lw_events_next(timing.events.bytes, timing.events.size, &at));)
        lw_events_add(events, event);
    timing.events.size = 0;
    timing.has_events = false;
    pthread_mutex_unlock(&timing.lock);
}
