/* Watches, through CUPTI, what a task's function asks of CUDA. That serves two ends.
 *
 * A function may be called while the kernels that make its inputs are still in its stream. Work that it puts
 * on that stream waits for them by itself. Any other work, such as a cudaMemcpy, a kernel on a stream of its
 * own, or that of a thread which it has started, is held up here until they have ended. Work that may use the
 * host's memory is noted, since the next function must not be called before that has ended.
 *
 * And CUPTI can time kernels at a third of the cost that even one CUDA event has for the GPU. */
#ifndef LANEWAY_STARPU_KERNEL_WATCH_H
#define LANEWAY_STARPU_KERNEL_WATCH_H

#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* One call of a task's function. */
struct lw_watched_call {
    /* The caller sets these, and clears the rest. */
    cudaStream_t stream;
    _Atomic(cudaEvent_t) earlier; /* ends the work in the stream on which the call may depend, or NULL */
    atomic_bool
        is_recorded; /* its kernels' times are wanted; cleared if it does anything but launch kernels */

    atomic_bool uses_host;
    int kernels;
    atomic_int missing; /* the kernels whose times have not come */
    int64_t start, end; /* of the others, on the host's clock */
};

/* False if there is no CUPTI, or another profiler has it. The other calls then must not be made. */
bool lw_kernel_watch_start(void);
void lw_kernel_watch_stop(void);

/* Around the function, on its lane's thread. The call's memory must last until the watch stops. */
void lw_kernel_watch_enter(struct lw_watched_call *call, int worker);
void lw_kernel_watch_leave(int worker);

/* Counts the threads that want kernels recorded. While any does, each launch in the process is a little
 * slower. */
void lw_kernel_watch_record(int change);
/* Fetches the times of kernels that have ended, unless they share a buffer with some that have not. It takes
 * some 30 us. */
void lw_kernel_watch_fetch(void);
/* Gives up the times that are missing. */
void lw_kernel_watch_forget(struct lw_watched_call *call);

#endif
