#include "tests/bench/work.h"

struct words {
    uint64_t *of[WORK_MAX_BUFFERS];
};

static __device__ int64_t device_clock()
{
    int64_t nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
}

static __global__ void work_kernel(const __grid_constant__ struct words words, struct work work)
{
    int64_t end = device_clock() + work.nanoseconds;
    uint64_t value = WORK_SEED;
    for (int i = work.first_read; i < work.buffer_count; i++)
        value = WORK_FOLD(value, *words.of[i]);
    *words.of[0] = value;
    while (device_clock() < end)
        ;
}

void work_on_cuda(void *buffers[], void *argument)
{
    struct work work;
    struct words words = {};
    starpu_codelet_unpack_args(argument, &work);
    for (int i = 0; i < work.buffer_count; i++)
        words.of[i] = work_word(buffers[i]);
    work_kernel<<<1, 1, 0, starpu_cuda_get_local_stream()>>>(words, work);
}
