#include "tests/runtime/mixing.h"

#include <starpu.h>

static __global__ void mix_kernel(mixture argument)
{
    mix(&argument);
}

void mix_on_gpu(const mixture *argument)
{
    mix_kernel<<<1, 1, 0, starpu_cuda_get_local_stream()>>>(*argument);
}
