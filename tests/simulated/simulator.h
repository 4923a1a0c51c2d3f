/* Simulated GPUs: one library that stands in for CUDA's runtime, its driver, CUPTI and NVML, under a real
 * CUDA build of StarPU. tests/support/simulated.bash lists its settings. It shows whether CUDA is used by the
 * rules, and says nothing about speed.
 *
 * A GPU's memory is host memory. Work that is put on a stream gets a time at which it ends, and takes effect
 * only once that has passed, so whoever does not wait for it sees old data. A call that CUDA would reject for
 * using something of another GPU aborts the process, since callers often ignore such an error. */
#ifndef LANEWAY_TESTS_SIMULATOR_H
#define LANEWAY_TESTS_SIMULATOR_H

#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

#include <stdbool.h>
#include <stdint.h>

/* Defines a function that CUDA's header does not declare. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration */
#define EXPORTED(declaration)                                                                                \
    __attribute__((visibility("default"))) declaration;                                                      \
    declaration
/* NOLINTEND(bugprone-macro-parentheses) */

enum {
    MOST_UNITS = 64,
    UUID_SIZE = 41,
    ON_HOST = -1
};

/* host.c: the hardware. A unit is a whole GPU or a MIG slice. */

struct unit {
    int gpu;
    int slice; /* from 1, or 0 for the whole GPU */
};

long setting(const char *name, long otherwise);
int gpu_count(void);
int slices_per_gpu(void);
bool is_allowed(int gpu);
size_t unit_memory(void);
cudaUUID_t uuid_of(struct unit unit);
void write_uuid(struct unit unit, char text[UUID_SIZE]);
/* The units that CUDA would show if it started now. Returns their count. */
int list_visible(struct unit units[MOST_UNITS]);

/* devices.c: what CUDA shows this process, by ordinal. */

struct device {
    struct unit unit;
    bool has_context, had_context;
    size_t used;
    int64_t busy_until, default_stream_until;
    long peer_copies;
};

extern struct device devices[MOST_UNITS];
extern int device_count;

/* Begins each of the runtime's functions: holds the one lock until the function returns, starts CUDA, and
 * finishes the work whose time has come. */
#define ENTER __attribute__((cleanup(leave), unused)) int entered = enter()
int enter(void);
void leave(const int *entered);

/* The calling thread's device, on which this creates a context. */
int use_current(void);

_Noreturn void reject(const char *rule);
#define require(condition, rule) ((condition) ? (void)0 : reject(rule))

/* memory.c */

/* The device whose allocation holds all of these bytes, or ON_HOST if the first is on none. */
int device_of(const void *start, size_t size);
bool is_pinned(const void *start);
void free_memory_of(int device);

/* streams.c */

/* Has `effect` run on a copy of `size` bytes at `argument`, once the stream has spent `duration` nanoseconds
 * on it. */
void enqueue(cudaStream_t stream, int64_t duration, void (*effect)(const void *), const void *argument,
             size_t size);
void finish_due_work(void);
/* When work that is put on the stream now will start. */
int64_t free_time(cudaStream_t stream);
int device_of_stream(cudaStream_t stream);
void await_stream(cudaStream_t stream);
void await_device(int device);
/* From now on, every wait fails as it does after a kernel has used a bad address. */
void raise_fault(void);

/* cupti.c */

/* Call these two before ENTER, since the subscriber may call CUDA. */
void announce_launch(cudaStream_t stream);
void announce_copy(cudaStream_t stream);
/* For the launch that this thread announced last. */
void record_kernel(int64_t start, int64_t end);

#endif
