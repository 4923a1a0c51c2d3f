#include "kernels/simulation/codelets.h"

#include "kernels/force/cpu.h"

#include <string.h>

/* The two blocks of a task. For a task on a single block, both are that block. */
struct pair {
    struct lw_pair_argument argument;
    struct lw_block blocks[2];
    double *total;
};

static void *memory_of(void *buffer)
{
    return (void *)STARPU_VECTOR_GET_PTR(buffer);
}

static size_t sums_size(const struct lw_block *block)
{
    return 3 * block->stride * sizeof *block->sums;
}

static struct pair open_force(void *buffers[], void *packed)
{
    struct pair pair = {0};
    starpu_codelet_unpack_args(packed, &pair.argument);
    for (int side = 0; side < 2; side++) {
        void **own = buffers + side % pair.argument.blocks;
        pair.blocks[side] = (struct lw_block){memory_of(own[0]), memory_of(own[pair.argument.blocks]),
                                              STARPU_VECTOR_GET_NX(own[0]) / LW_POINT_ROWS};
    }
    return pair;
}

static struct pair open_energy(void *buffers[], void *packed)
{
    struct pair pair = {0};
    starpu_codelet_unpack_args(packed, &pair.argument);
    for (int side = 0; side < 2; side++) {
        void *state = buffers[side % pair.argument.blocks];
        pair.blocks[side] =
            (struct lw_block){memory_of(state), NULL, STARPU_VECTOR_GET_NX(state) / LW_STATE_ROWS};
    }
    pair.total = memory_of(buffers[pair.argument.blocks]);
    return pair;
}

static void open_advance(struct lw_advance *work, void *buffers[], void *packed)
{
    struct lw_advance_argument argument;
    starpu_codelet_unpack_args(packed, &argument);
    *work = (struct lw_advance){.move = argument.move,
                                .state = memory_of(buffers[0]),
                                .points = memory_of(buffers[1]),
                                .stride = STARPU_VECTOR_GET_NX(buffers[0]) / LW_STATE_ROWS,
                                .bodies = argument.bodies,
                                .sum_count = argument.sum_count};
    for (unsigned s = 0; s < argument.sum_count; s++)
        work->sums[s] = memory_of(buffers[2 + s]);
}

static void force_on_cpu(void *buffers[], void *packed)
{
    const struct pair pair = open_force(buffers, packed);
    for (int side = 0; side < 2; side++)
        if (pair.argument.fresh[side])
            memset(pair.blocks[side].sums, 0, sums_size(&pair.blocks[side]));
    lw_best_cpu_kernels()->attract[pair.argument.precision](&pair.blocks[0], &pair.blocks[1],
                                                            pair.argument.softening_squared);
}

static void energy_on_cpu(void *buffers[], void *packed)
{
    const struct pair pair = open_energy(buffers, packed);
    *pair.total +=
        lw_best_cpu_kernels()->bind(&pair.blocks[0], &pair.blocks[1], pair.argument.softening_squared);
}

static void advance_on_cpu(void *buffers[], void *packed)
{
    struct lw_advance work;
    open_advance(&work, buffers, packed);
    for (size_t row = 0; row < LW_POINT_ROWS; row++)
        for (size_t body = 0; body < work.stride; body++)
            lw_advance_row(&work, row, body);
}

#ifdef STARPU_USE_CUDA
#include "kernels/force/device.h"

static void must(cudaError_t status)
{
    if (status != cudaSuccess)
        STARPU_CUDA_REPORT_ERROR(status);
}

static void force_on_cuda(void *buffers[], void *packed)
{
    const struct pair pair = open_force(buffers, packed);
    cudaStream_t stream = starpu_cuda_get_local_stream();
    for (int side = 0; side < 2; side++)
        if (pair.argument.fresh[side])
            must(cudaMemsetAsync(pair.blocks[side].sums, 0, sums_size(&pair.blocks[side]), stream));
    must(lw_device_attract(&pair.blocks[0], &pair.blocks[1], pair.argument.softening_squared,
                           pair.argument.precision, stream));
}

static void energy_on_cuda(void *buffers[], void *packed)
{
    const struct pair pair = open_energy(buffers, packed);
    must(lw_device_bind(&pair.blocks[0], &pair.blocks[1], pair.argument.softening_squared, pair.total,
                        starpu_cuda_get_local_stream()));
}

static void advance_on_cuda(void *buffers[], void *packed)
{
    struct lw_advance work;
    open_advance(&work, buffers, packed);
    must(lw_device_advance(&work, starpu_cuda_get_local_stream()));
}

#define ON_CUDA(function) .cuda_funcs = {function}, .cuda_flags = {STARPU_CUDA_ASYNC}
#else
#define ON_CUDA(function)
#endif

#define CODELET(text, kernel)                                                                                \
    {                                                                                                        \
        .name = (text), .nbuffers = STARPU_VARIABLE_NBUFFERS, .cpu_funcs = {kernel##_on_cpu},                \
        ON_CUDA(kernel##_on_cuda)                                                                            \
    }

/* The names say the precision, since a lane's peak depends on it. */
struct starpu_codelet lw_force_codelets[2] = {
    [LW_FP32] = CODELET("force_fp32", force), [LW_FP64] = CODELET("force_fp64", force)};
struct starpu_codelet lw_energy_codelet = CODELET("energy_fp64", energy);
struct starpu_codelet lw_advance_codelet = CODELET("advance", advance);
