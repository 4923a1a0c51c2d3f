/* All that needs CUDA. A build without it has the same calls, and no GPUs.
 *
 * Copies, and most kernels, are timed by CUDA events. Those are put on the host's clock through an anchor: an
 * event whose host time is known, renewed several times a second. */
#ifndef LANEWAY_STARPU_CUDA_H
#define LANEWAY_STARPU_CUDA_H

#include "runtime/starpu/nvml.h"
#include "tracing/events/events.h"

#include <stdbool.h>

struct starpu_data_copy_methods;

struct lw_device {
    int ordinal, numa_node;
    char name[256], bus_id[32], uuid[LW_GPU_TEXT];
    int64_t memory;
    double peak_flops;
};

bool lw_cuda_is_built(void);
/* For the caller to free. */
char *lw_cuda_version(void);
/* The number of GPUs that CUDA can use. lw_error() then says why there are no more. */
int lw_cuda_count(void);
void lw_cuda_describe(int ordinal, struct lw_device *device);

/* Whether anything in this process has started CUDA, which fixes the GPUs that it shows. Does not start it.
 */
bool lw_cuda_has_started(void);
/* As bits, the GPUs on which this process has a context. Does not start CUDA. */
uint64_t lw_cuda_contexts(void);
/* The calling thread's GPU. Choosing one creates a context on it, unless there is one. */
int lw_cuda_current(void);
void lw_cuda_choose(int ordinal);
/* Destroys this process's context on a GPU, which becomes the calling thread's. */
void lw_cuda_leave(int ordinal);

/* StarPU's cudaDeviceProp of one of its workers, and its size. */
const void *lw_cuda_properties(int worker);
size_t lw_cuda_properties_size(void);
/* On a CUDA lane's thread: writes the cudaDeviceProp of its GPU to memory on that GPU. */
void lw_cuda_copy_properties(void *to);
/* On a CUDA lane's thread: queues a copy of `rows` runs of `width` bytes within its GPU. */
void lw_cuda_copy_rows(char *to, size_t to_pitch, const char *from, size_t from_pitch, size_t width,
                       size_t rows);

/* NULL or false if the system refuses. The calling thread must be on one of the process's own GPUs. */
void *lw_cuda_allocate_pinned(size_t size);
void lw_cuda_free_pinned(void *start);
bool lw_cuda_pin(void *start, size_t size);
void lw_cuda_unpin(void *start);

/* Copies between host memory and a GPU, which becomes the calling thread's. It waits for the copy, but not
 * for any kernel. */
void lw_cuda_copy_now(int ordinal, void *to, const void *from, size_t size);
/* Frees the streams of those copies. */
void lw_cuda_stop_copying(void);

/* The stretch of a GPU's time that one task or one read-back takes. */
struct lw_span;

/* What a copy moves. */
struct lw_copied {
    int64_t handle, bytes;
};

struct lw_timing_setup {
    int rank, first_device, device_count;
    const struct lw_device *devices;
    /* Which replica has this interface, on any memory node; called on the lanes' threads. */
    struct lw_copied (*identify)(const void *interface);
};

void lw_cuda_start_timing(const struct lw_timing_setup *setup);
void lw_cuda_stop_timing(void);

/* Copy methods that time themselves, for replicas. */
const struct starpu_data_copy_methods *lw_cuda_copy_methods(void);

/* A span can follow another only while CUPTI is claimed. That fails if it is missing, or a profiler has it.
 */
bool lw_cuda_claim_cupti(void);
void lw_cuda_release_cupti(void);
/* Before timing stops. */
void lw_cuda_free_spans(void);

enum lw_span_state {
    LW_SPAN_RUNNING,
    LW_SPAN_ENDED,
    LW_SPAN_FAILED
};

/* The calls for spans are for a CUDA lane's thread, which settles them in the order in which they began.
 *
 * These two go around a task's function. If it `follows`, the task may depend on those whose spans are not
 * settled. One of many is timed in a way that costs the GPU less, but whose result takes longer to come. */
struct lw_span *lw_cuda_begin_span(bool follows, bool is_one_of_many);
void lw_cuda_end_span(struct lw_span *span);
/* The first says whether the GPU is done with it. The second also waits for its times. */
enum lw_span_state lw_cuda_span_progress(struct lw_span *span);
enum lw_span_state lw_cuda_span_state(struct lw_span *span);
/* Waits for a span that is on its own to end, and returns its duration. */
int64_t lw_cuda_await_span(struct lw_span *span);
/* Gives the times, on the host's clock, of a span whose work has ended, and frees it. */
void lw_cuda_settle_span(struct lw_span *span, int64_t *start, int64_t *end);

/* Queues a copy to pinned memory behind the lane's kernels. Settling it records a COPY event. */
struct lw_span *lw_cuda_read_back(void *to, const void *from, size_t size);
void lw_cuda_settle_read_back(struct lw_span *span, struct lw_copied copied);

/* Records a COPY event for each copy that has ended. Any thread may call it. */
void lw_cuda_settle_copies(void);
/* Moves the COPY and DEVICE_CLOCK events so far to `events`. */
void lw_cuda_collect(struct lw_events *events);

#endif
