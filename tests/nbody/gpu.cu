/* Runs device kernels on samples, and holds the one-sided kernel that they are timed against. */
#include "kernels/force/device.h"

extern "C" {
#include "tests/nbody/sample.h"
}

#include <cstdio>
#include <cstdlib>

namespace
{

void must(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        exit(EXIT_FAILURE);
    }
}

/* A copy of host memory on the device, which goes back when it ends. */
struct mirror {
    void *host, *device = nullptr;
    size_t bytes;

    mirror(const void *memory, size_t size) : host(const_cast<void *>(memory)), bytes(size)
    {
        must(cudaMalloc(&device, bytes));
        must(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
    }
    ~mirror()
    {
        must(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
        must(cudaFree(device));
    }
};

struct mirrored_sample {
    mirror points, sums;
    lw_block block;

    explicit mirrored_sample(const sample *s)
        : points(s->block.points, LW_POINT_ROWS * s->block.stride * (s->precision == LW_FP32 ? 4 : 8)),
          sums(s->block.sums, 3 * s->block.stride * sizeof(double)), block{points.device,
                                                                           static_cast<double *>(sums.device),
                                                                           s->block.stride}
    {
    }
};

constexpr unsigned TILE = 256;

__device__ float inverse_root(float square)
{
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(square));
    return square;
}

__device__ double inverse_root(double square)
{
    return rsqrt(square);
}

/* The textbook kernel: a thread for each body, and tiles in shared memory. The stride is a multiple of TILE.
 */
template <typename Real> __global__ void one_sided(lw_block block, Real softening_squared)
{
    __shared__ __align__(16) Real tile[TILE][LW_POINT_ROWS];
    const Real *points = static_cast<const Real *>(block.points);
    const size_t body = blockIdx.x * TILE + threadIdx.x;
    const Real own[3] = {points[body], points[block.stride + body], points[2 * block.stride + body]};
    Real sum[3] = {};
    for (size_t first = 0; first < block.stride; first += TILE) {
        __syncthreads();
        for (int row = 0; row < LW_POINT_ROWS; row++)
            tile[threadIdx.x][row] = points[row * block.stride + first + threadIdx.x];
        __syncthreads();
#pragma unroll 32
        for (const auto &other : tile) {
            const Real offset[3] = {other[0] - own[0], other[1] - own[1], other[2] - own[2]};
            Real square = softening_squared;
            for (const Real along : offset)
                square += along * along;
            const Real root = inverse_root(square), pull = other[LW_MASS] * root * root * root;
            for (int axis = 0; axis < 3; axis++)
                sum[axis] += pull * offset[axis];
        }
    }
    for (int axis = 0; axis < 3; axis++)
        block.sums[axis * block.stride + body] = sum[axis];
}

} // namespace

bool gpu_present(void)
{
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

double gpu_attract(const sample *a, const sample *b, double softening_squared, bool plain)
{
    /* If a is b, the first mirror is the one in use, and it goes back last. */
    const mirrored_sample first(a), second(b);
    cudaEvent_t start, end;
    must(cudaEventCreate(&start));
    must(cudaEventCreate(&end));
    must(cudaEventRecord(start));
    if (!plain)
        must(lw_device_attract(&first.block, a == b ? &first.block : &second.block, softening_squared,
                               a->precision, nullptr));
    else if (a->precision == LW_FP32)
        one_sided<float><<<a->block.stride / TILE, TILE>>>(first.block, softening_squared);
    else
        one_sided<double><<<a->block.stride / TILE, TILE>>>(first.block, softening_squared);
    must(cudaGetLastError());
    must(cudaEventRecord(end));
    must(cudaEventSynchronize(end));
    float milliseconds = 0;
    must(cudaEventElapsedTime(&milliseconds, start, end));
    must(cudaEventDestroy(start));
    must(cudaEventDestroy(end));
    return milliseconds / 1e3;
}

double gpu_bind(const sample *a, const sample *b, double softening_squared)
{
    double total = 0;
    {
        const mirrored_sample first(a), second(b);
        const mirror result(&total, sizeof total);
        must(lw_device_bind(&first.block, a == b ? &first.block : &second.block, softening_squared,
                            static_cast<double *>(result.device), nullptr));
    }
    return total;
}
