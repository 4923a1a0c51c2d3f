/* Each thread block is one warp. It holds some of block a's bodies in registers and meets a span of block
 * b's, 32 at a time. Warps share nothing but the FP64 sums, to which they add atomically.
 *
 * The limit is not arithmetic but reading registers: a multiply-add with three fresh operands takes two
 * cycles. So a warp sums forces rather than accelerations. The six multiply-adds of a pair then share one
 * factor, which stays in the operand cache, and each sum is divided by its body's mass at the end. */
#include "kernels/force/device.h"

#include <algorithm>

namespace
{

constexpr unsigned WARP = 32, WHOLE_WARP = ~0U;
static_assert(LW_GRANULE % WARP == 0, "a warp's bodies are all within a block or all beyond it");

/* Bodies that a thread holds, turns of the ring that are unrolled, and warps that a multiprocessor fits.
 * Their neighbours are several percent slower, so measure after any change here. */
template <typename Real> struct shape;
template <> struct shape<float> {
    static constexpr int held = 16, unrolled = 4, resident = 12;
};
template <> struct shape<double> {
    static constexpr int held = 8, unrolled = 2, resident = 12;
};
/* For so few pairs in FP32 that the shape above would leave much of a large GPU idle. Only the data centre's
 * GPUs fit 32 thread blocks. */
struct small_shape {
#if __CUDA_ARCH__ % 100 == 0 && __CUDA_ARCH__ <= 1000
    static constexpr int resident = 32;
#else
    static constexpr int resident = 16;
#endif
    static constexpr int held = 4, unrolled = 8;
    static constexpr size_t most_pairs = size_t{1} << 29;
};

/* A body without mass would feel no force, so it gets one that is too small to pull anything. */
template <typename Real> constexpr Real LEAST_MASS = 0x1p-500;
template <> constexpr float LEAST_MASS<float> = 0x1p-80F;
constexpr int BIND_HELD = 4;

template <typename Real> struct alignas(16) point {
    Real x, y, z, mass;
};

template <typename Real> struct triple {
    Real x, y, z;
};

struct side {
    const void *points;
    double *sums;
    unsigned stride;
};

__device__ __forceinline__ float over_cube(float numerator, float square)
{
    /* rsqrtf would spend three more instructions on subnormal numbers, which softening rules out. */
    float root;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(square));
    return numerator * root * root * root;
}

/* Corrects the cube of a rough 1 / r by the series of (1 - e)^(-3/2), as the CPU kernels do. */
__device__ __forceinline__ double over_cube(double numerator, double square)
{
    double root;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(root) : "d"(square));
    const double inverse = root * root, e = fma(-square, inverse, 1.0), rough = numerator * root * inverse;
    return rough * fma(e, fma(e, 15.0 / 8, 1.5), 1.0);
}

template <typename Real>
__device__ __forceinline__ point<Real> load(const side &block, unsigned body,
                                            Real least_mass = LEAST_MASS<Real>)
{
    if (body >= block.stride)
        return {0, 0, 0, 0};
    const Real *points = static_cast<const Real *>(block.points);
    const size_t stride = block.stride;
    return {points[body], points[block.stride + body], points[2 * stride + body],
            fmax(points[3 * stride + body], least_mass)};
}

template <typename Real>
__device__ __forceinline__ void accelerate(const side &block, unsigned body, triple<Real> force, Real mass)
{
    const Real per_mass = 1 / mass;
    atomicAdd(block.sums + body, double{force.x * per_mass});
    atomicAdd(block.sums + block.stride + body, double{force.y * per_mass});
    atomicAdd(block.sums + 2 * size_t{block.stride} + body, double{force.z * per_mass});
}

/* Adds the force on `own` to both sums. */
template <typename Real>
__device__ __forceinline__ void meet(const point<Real> &own, const point<Real> &other, Real softening_squared,
                                     triple<Real> &own_sum, triple<Real> &other_sum)
{
    const Real x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
    const Real pull = over_cube(own.mass * other.mass, fma(z, z, fma(y, y, fma(x, x, softening_squared))));
    own_sum = {fma(pull, x, own_sum.x), fma(pull, y, own_sum.y), fma(pull, z, own_sum.z)};
    other_sum = {fma(pull, x, other_sum.x), fma(pull, y, other_sum.y), fma(pull, z, other_sum.z)};
}

/* A visitor is one of the 32 bodies of block b that pass through the warp. At each turn every thread meets a
 * different visitor, and hands that visitor's sum to the neighbour who meets it next. After 32 turns each sum
 * is back with the thread that loaded its body. */
template <typename Real, typename Shape>
__global__ void __launch_bounds__(WARP, Shape::resident)
    attract(side a, side b, Real softening_squared, unsigned span, bool same)
{
    constexpr int HELD = Shape::held;
    __shared__ point<Real> ring[2 * WARP]; /* twice over, so that the index need not wrap */
    const unsigned lane = threadIdx.x, first = blockIdx.x * WARP * HELD;
    const unsigned begin = max(blockIdx.y * span, same ? first : 0),
                   end = min((blockIdx.y + 1) * span, b.stride);
    if (begin >= end)
        return;
    point<Real> held[HELD];
    triple<Real> sums[HELD];
#pragma unroll
    for (int h = 0; h < HELD; h++) {
        held[h] = load<Real>(a, first + WARP * h + lane);
        sums[h] = {0, 0, 0};
    }
    for (unsigned visitors = begin; visitors < end; visitors += WARP) {
        __syncwarp();
        ring[lane] = ring[lane + WARP] = load<Real>(b, visitors + lane);
        __syncwarp();
        triple<Real> sum = {0, 0, 0};
#pragma unroll Shape::unrolled
        for (int turn = 0; turn < int{WARP}; turn++) {
            const point<Real> visitor = ring[lane + turn];
#pragma unroll
            for (int h = 0; h < HELD; h++)
                meet(held[h], visitor, softening_squared, sums[h], sum);
            sum = {__shfl_sync(WHOLE_WARP, sum.x, lane + 1), __shfl_sync(WHOLE_WARP, sum.y, lane + 1),
                   __shfl_sync(WHOLE_WARP, sum.z, lane + 1)};
        }
        /* Each pair of held bodies is computed twice, once from each body, so the reactions are dropped. */
        if (!same || visitors >= first + WARP * HELD)
            accelerate(b, visitors + lane, sum, -ring[lane].mass);
    }
#pragma unroll
    for (int h = 0; h < HELD; h++)
        if (first + WARP * h < a.stride)
            accelerate(a, first + WARP * h + lane, sums[h], held[h].mass);
}

__global__ void __launch_bounds__(WARP)
    bind(side a, side b, double softening_squared, unsigned span, bool same, double *total)
{
    __shared__ point<double> visitors[WARP];
    const unsigned lane = threadIdx.x, first = blockIdx.x * WARP * BIND_HELD;
    const unsigned begin = max(blockIdx.y * span, same ? first : 0),
                   end = min((blockIdx.y + 1) * span, b.stride);
    if (begin >= end)
        return;
    point<double> held[BIND_HELD];
    for (int h = 0; h < BIND_HELD; h++)
        held[h] = load<double>(a, first + WARP * h + lane, 0);
    double depths[BIND_HELD] = {};
    for (unsigned start = begin; start < end; start += WARP) {
        __syncwarp();
        visitors[lane] = load<double>(b, start + lane, 0);
        __syncwarp();
        for (unsigned v = 0; v < WARP; v++)
#pragma unroll
            for (int h = 0; h < BIND_HELD; h++) {
                const point<double> &other = visitors[v];
                const double x = other.x - held[h].x, y = other.y - held[h].y, z = other.z - held[h].z;
                const double mass = !same || start + v > first + WARP * h + lane ? other.mass : 0;
                depths[h] += mass * rsqrt(fma(z, z, fma(y, y, fma(x, x, softening_squared))));
            }
    }
    double sum = 0;
    for (int h = 0; h < BIND_HELD; h++)
        sum += held[h].mass > 0 ? held[h].mass * depths[h] : 0;
    for (unsigned distance = WARP / 2; distance; distance /= 2)
        sum += __shfl_down_sync(WHOLE_WARP, sum, distance);
    if (lane == 0)
        atomicAdd(total, sum);
}

__global__ void advance(const __grid_constant__ lw_advance work)
{
    const size_t body = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (body < work.stride)
        lw_advance_row(&work, blockIdx.y, body);
}

unsigned pieces(size_t whole, size_t piece)
{
    return (whole + piece - 1) / piece;
}

/* Short spans keep the GPU full to the end of a launch; long ones spend less on loading and adding. */
struct cover {
    unsigned span;
    dim3 grid;

    cover(const lw_block *a, const lw_block *b, int held, unsigned longest_span)
    {
        constexpr size_t WANTED_WARPS = 1 << 16, MOST_SPANS = 65535;
        const unsigned rows = pieces(a->stride, WARP * held);
        const size_t wanted = std::clamp<size_t>(
            b->stride * rows / WANTED_WARPS / (a->points == b->points ? 2 : 1), 2 * WARP, longest_span);
        span = lw_stride_for(std::max<size_t>(wanted, pieces(b->stride, MOST_SPANS)));
        grid = dim3(rows, pieces(b->stride, span));
    }
};

side side_of(const lw_block *block)
{
    return {block->points, block->sums, static_cast<unsigned>(block->stride)};
}

template <typename Real, typename Shape = shape<Real>>
void launch_attract(const lw_block *a, const lw_block *b, double softening_squared, cudaStream_t stream)
{
    const cover work(a, b, Shape::held, 2048);
    attract<Real, Shape><<<work.grid, WARP, 0, stream>>>(side_of(a), side_of(b), softening_squared, work.span,
                                                         a->points == b->points);
}

} // namespace

cudaError_t lw_device_attract(const lw_block *a, const lw_block *b, double softening_squared,
                              lw_precision precision, cudaStream_t stream)
{
    const size_t pairs = a->stride * b->stride / (a->points == b->points ? 2 : 1);
    if (precision == LW_FP64)
        launch_attract<double>(a, b, softening_squared, stream);
    else if (pairs <= small_shape::most_pairs)
        launch_attract<float, small_shape>(a, b, softening_squared, stream);
    else
        launch_attract<float>(a, b, softening_squared, stream);
    return cudaGetLastError();
}

cudaError_t lw_device_bind(const lw_block *a, const lw_block *b, double softening_squared, double *total,
                           cudaStream_t stream)
{
    const cover work(a, b, BIND_HELD, 1 << 16);
    bind<<<work.grid, WARP, 0, stream>>>(side_of(a), side_of(b), softening_squared, work.span,
                                         a->points == b->points, total);
    return cudaGetLastError();
}

cudaError_t lw_device_advance(const lw_advance *work, cudaStream_t stream)
{
    constexpr unsigned THREADS = 128;
    advance<<<dim3(pieces(work->stride, THREADS), LW_POINT_ROWS), THREADS, 0, stream>>>(*work);
    return cudaGetLastError();
}
