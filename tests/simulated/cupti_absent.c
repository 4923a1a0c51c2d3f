/* A toolkit without CUPTI's headers, with which Laneway does not look for it. */
#include "tests/simulated/simulator.h"

void announce_launch(cudaStream_t stream)
{
    (void)stream;
}

void announce_copy(cudaStream_t stream)
{
    (void)stream;
}

void record_kernel(int64_t start, int64_t end)
{
    (void)start, (void)end;
}
