/* One program holds the small cases that the system tests run: `cases NAME [ARGUMENT]`. Laneway is running
 * when a case starts, unless the case says otherwise. */
#ifndef LANEWAY_CASES_H
#define LANEWAY_CASES_H

#include <laneway.h>
#include <stdbool.h>

struct test_case {
    const char *name;
    void (*run)(const char *argument);
    bool starts_itself;
};

/* Each ends with a case that has no name. */
extern const struct test_case task_cases[], list_cases[], misuse_cases[], life_cases[], fault_cases[],
    mpi_cases[];

#define EXPECT(condition) expect((condition), #condition, __FILE__, __LINE__)
#define SUCCEEDS(call) EXPECT((call) == 0)
/* The call gives -code, with a sentence that holds `words`. */
#define FAILS(call, code, words)                                                                             \
    (EXPECT((call) == -(code)), EXPECT(strstr(laneway_last_error(), words) != NULL))

void expect(bool holds, const char *condition, const char *file, int line);

starpu_data_handle_t register_long(long *value);
long read_long(starpu_data_handle_t handle);
/* Runs a task on each lane, and prints their number. */
void count_on_every_lane(void);

/* Adds 1 to its one variable. */
extern struct starpu_codelet increment;
/* Takes a time in microseconds as a long value. It sleeps on a core, and keeps a GPU busy. */
extern struct starpu_codelet delay;

#ifdef __cplusplus
extern "C" {
#endif
void increment_on_gpu(void *buffers[], void *arguments);
/* The first takes 40 us before it writes. */
void increment_slowly_on_gpu(void *buffers[], void *arguments);
void increment_on_own_stream(void *buffers[], void *arguments);
void delay_on_gpu(void *buffers[], void *arguments);
void fault_on_gpu(void *buffers[], void *arguments);
#ifdef __cplusplus
}
#endif

#ifdef STARPU_USE_CUDA
#define ON_GPU(function) .cuda_funcs = {function}, .cuda_flags = {STARPU_CUDA_ASYNC}
#else
#define ON_GPU(function) .cuda_funcs = {NULL}
#endif

#endif
