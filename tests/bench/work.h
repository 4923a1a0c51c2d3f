/* The benchmark's one kernel. It folds the last word of everything it reads into the last word of its
 * output, so a wrong order or a stale copy shows in the result, and then keeps its lane busy. */
#ifndef BENCH_WORK_H
#define BENCH_WORK_H

#include <starpu.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WORK_SEED UINT64_C(1)
#define WORK_FOLD(value, word) (((value) ^ (value) >> 29) * UINT64_C(0x9e3779b97f4a7c15) + (word))

enum {
    WORK_MAX_BUFFERS = 65
};

struct work {
    int64_t nanoseconds;
    int32_t buffer_count; /* the output comes first */
    int32_t first_read;   /* 0 if the output is read too, else 1 */
};

static inline uint64_t *work_word(void *buffer)
{
    return (uint64_t *)STARPU_VECTOR_GET_PTR(buffer) + STARPU_VECTOR_GET_NX(buffer) - 1;
}

int64_t work_clock(void);
/* The kernel on the last word of each buffer, for a task that began at `before`. */
void work_on_words(uint64_t *const words[], struct work work, int64_t before);
struct starpu_codelet work_codelet(const char *name);
void work_on_cuda(void *buffers[], void *argument);

#ifdef __cplusplus
}
#endif

#endif
