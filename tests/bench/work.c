#include "config.h"

#include "tests/bench/work.h"

#include <time.h>

enum {
    LONGEST_GLANCE = 5000 /* nanoseconds between two looks at the clock by a thread that kept its core */
};

int64_t work_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void work_on_words(uint64_t *const words[], struct work work, int64_t before)
{
    uint64_t value = WORK_SEED;
    for (int i = work.first_read; i < work.buffer_count; i++)
        value = WORK_FOLD(value, *words[i]);
    *words[0] = value;

    /* Time spent off the core is not work, or a runtime that steals cores would look efficient. */
    for (int64_t left = work.nanoseconds; left > 0;) {
        int64_t now = work_clock();
        left -= STARPU_MIN(now - before, (int64_t)LONGEST_GLANCE);
        before = now;
    }
}

static void work_on_cpu(void *buffers[], void *argument)
{
    int64_t start = work_clock();
    struct work work;
    uint64_t *words[WORK_MAX_BUFFERS];
    starpu_codelet_unpack_args(argument, &work);
    words[0] = work_word(buffers[0]);
    for (int i = 1; i < work.buffer_count; i++)
        words[i] = work_word(buffers[i]);
    work_on_words(words, work, start);
}

struct starpu_codelet work_codelet(const char *name)
{
    struct starpu_codelet codelet = {
        .name = name, .cpu_funcs = {work_on_cpu}, .nbuffers = STARPU_VARIABLE_NBUFFERS};
#ifdef HAVE_CUDA
    codelet.cuda_funcs[0] = work_on_cuda;
    codelet.cuda_flags[0] = STARPU_CUDA_ASYNC;
#endif
    return codelet;
}
