/* Streams, events, and the work that waits for its time. */
#include "tests/simulated/simulator.h"

#include "common/time.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct CUstream_st {
    int device;
    int64_t until;
};

struct CUevent_st {
    int device;
    int64_t time; /* 0 until it is recorded */
    bool is_timed;
};

struct work {
    int64_t end;
    void (*effect)(const void *);
    struct work *next;
    max_align_t argument[];
};

/* In the order of their ends. All that ends by `now` has taken effect. */
static struct work *pending;
static int64_t now;
static cudaError_t fault;

void raise_fault(void)
{
    fault = cudaErrorIllegalAddress;
}

void finish_due_work(void)
{
    now = lw_now();
    while (pending && pending->end <= now) {
        struct work *work = pending;
        pending = work->next;
        work->effect(work->argument);
        free(work);
    }
}

int device_of_stream(cudaStream_t stream)
{
    return stream ? stream->device : use_current();
}

static int64_t *end_of(cudaStream_t stream)
{
    return stream ? &stream->until : &devices[use_current()].default_stream_until;
}

int64_t free_time(cudaStream_t stream)
{
    int64_t until = *end_of(stream);
    return MAX(until, now);
}

void enqueue(cudaStream_t stream, int64_t duration, void (*effect)(const void *), const void *argument,
             size_t size)
{
    int64_t *until = end_of(stream);
    *until = free_time(stream) + duration;
    struct device *device = &devices[device_of_stream(stream)];
    device->busy_until = MAX(device->busy_until, *until);
    struct work **place = &pending;
    while (*place && (*place)->end <= *until)
        place = &(*place)->next;
    struct work *work = malloc(sizeof *work + size);
    *work = (struct work){*until, effect, *place};
    memcpy(work->argument, argument, size);
    *place = work;
}

/* Other threads may call CUDA meanwhile. */
static void await(int64_t time)
{
    while (now < time) {
        int64_t left = time - now;
        leave(NULL);
        lw_sleep(left);
        enter();
    }
}

/* The callers spin, and here there are more of them than cores. */
static cudaError_t query(int64_t time)
{
    if (fault || time <= now)
        return fault;
    leave(NULL);
    sched_yield();
    enter();
    return cudaErrorNotReady;
}

void await_stream(cudaStream_t stream)
{
    await(*end_of(stream));
}

void await_device(int device)
{
    await(devices[device].busy_until);
}

cudaError_t cudaGetLastError(void)
{
    ENTER;
    return fault;
}

cudaError_t cudaDeviceSynchronize(void)
{
    ENTER;
    await_device(use_current());
    return fault;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    ENTER;
    require(flags == cudaStreamNonBlocking, "streams that wait for the default one are not simulated");
    *pStream = malloc(sizeof **pStream);
    **pStream = (struct CUstream_st){.device = use_current()};
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    free(stream);
    return cudaSuccess;
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    ENTER;
    return query(*end_of(stream));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    ENTER;
    await_stream(stream);
    return fault;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    ENTER;
    *event = malloc(sizeof **event);
    **event = (struct CUevent_st){use_current(), .is_timed = !(flags & cudaEventDisableTiming)};
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, 0);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    free(event);
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    ENTER;
    require(event->device == device_of_stream(stream), "an event is recorded on a stream of another GPU");
    event->time = free_time(stream);
    return fault;
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    ENTER;
    return query(event->time);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    ENTER;
    await(event->time);
    return fault;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    ENTER;
    require(start->device == end->device, "the time between events of two GPUs is asked for");
    require(start->is_timed && end->is_timed && start->time && end->time &&
                MAX(start->time, end->time) <= now,
            "the time of an event is asked for that has none yet");
    *ms = 1e-6F * (float)(end->time - start->time);
    return fault;
}
