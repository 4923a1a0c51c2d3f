/* What cuda_timing.c, which has the GPUs' clocks and times their copies, offers to cuda_spans.c. */
#ifndef LANEWAY_STARPU_CUDA_TIMING_H
#define LANEWAY_STARPU_CUDA_TIMING_H

#include "runtime/starpu/cuda.h"

#include <cuda_runtime_api.h>

/* Renews the anchor of a lane's GPU, if that is due. */
void lw_cuda_timing_keep_anchor(int worker);

/* For events that have happened. The second gives the time on the host's clock. */
int64_t lw_cuda_timing_between(cudaEvent_t start, cudaEvent_t end);
int64_t lw_cuda_timing_time_of(int worker, cudaEvent_t event);

void lw_cuda_timing_record_read_back(int worker, struct lw_copied copied, int64_t start, int64_t end);

#endif
