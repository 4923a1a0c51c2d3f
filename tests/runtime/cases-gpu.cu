#include "tests/runtime/cases.h"

static __global__ void increment_kernel(long *value)
{
    ++*value;
}

static __global__ void delay_kernel(unsigned long long nanoseconds)
{
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - start < nanoseconds);
}

void increment_on_gpu(void *buffers[], void *)
{
    increment_kernel<<<1, 1, 0, starpu_cuda_get_local_stream()>>>(
        (long *)STARPU_VARIABLE_GET_PTR(buffers[0]));
}

void delay_on_gpu(void *[], void *arguments)
{
    long microseconds;
    starpu_codelet_unpack_args(arguments, &microseconds);
    delay_kernel<<<1, 1, 0, starpu_cuda_get_local_stream()>>>(1000ULL * microseconds);
}

void fault_on_gpu(void *[], void *)
{
    increment_kernel<<<1, 1, 0, starpu_cuda_get_local_stream()>>>(nullptr);
}

void increment_slowly_on_gpu(void *buffers[], void *)
{
    delay_kernel<<<1, 1, 0, starpu_cuda_get_local_stream()>>>(40000);
    increment_on_gpu(buffers, nullptr);
}

void increment_on_own_stream(void *buffers[], void *)
{
    static cudaStream_t stream;
    if (!stream)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    increment_kernel<<<1, 1, 0, stream>>>((long *)STARPU_VARIABLE_GET_PTR(buffers[0]));
    cudaStreamSynchronize(stream);
}
