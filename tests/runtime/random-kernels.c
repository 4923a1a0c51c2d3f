#include "tests/runtime/random-kernels.h"

struct view view_of(const void *interface)
{
    const struct starpu_vector_interface *vector = interface;
    const struct starpu_matrix_interface *matrix = interface;
    const struct starpu_block_interface *block = interface;
    uint64_t *start = (uint64_t *)STARPU_VARIABLE_GET_PTR(interface);
    switch (*(const enum starpu_data_interface_id *)interface) {
    case STARPU_VECTOR_INTERFACE_ID:
        return (struct view){start, vector->nx, 1, 1, .ldy = 0};
    case STARPU_MATRIX_INTERFACE_ID:
        return (struct view){start, matrix->nx, matrix->ny, 1, .ldy = matrix->ld};
    case STARPU_BLOCK_INTERFACE_ID:
        return (struct view){start, block->nx, block->ny, block->nz, .ldy = block->ldy, .ldz = block->ldz};
    default:
        return (struct view){start, 1, 1, 1, .ldy = 0};
    }
}

struct view used_as(struct view view, int mode)
{
    view.adds = (mode & (STARPU_REDUX | STARPU_COMMUTE)) != 0;
    view.reads = !view.adds && mode & STARPU_R;
    view.writes = !view.adds && mode & STARPU_W;
    return view;
}

/* A reduction's methods have no arguments, and differ in their number of buffers. */
static struct mixture unpack(void *buffers[], void *arguments)
{
    struct mixture mixture = {.count = starpu_task_get_current()->nbuffers};
    int modes[MOST_BUFFERS] = {0};
    if (arguments)
        starpu_codelet_unpack_args(arguments, &mixture.seed, &mixture.count, modes);
    else
        mixture.purpose = mixture.count == 1 ? CLEAR : MERGE;
    for (int i = 0; i < mixture.count; i++)
        mixture.views[i] = used_as(view_of(buffers[i]), modes[i]);
    return mixture;
}

static void mix_cpu(void *buffers[], void *arguments)
{
    struct mixture mixture = unpack(buffers, arguments);
    mix(&mixture);
}

#ifdef STARPU_USE_CUDA
static void mix_cuda(void *buffers[], void *arguments)
{
    struct mixture mixture = unpack(buffers, arguments);
    mix_on_gpu(&mixture);
}
#else
#define mix_cuda NULL
#endif

struct starpu_codelet codelets[] = {
    {.name = "on cpu", .nbuffers = STARPU_VARIABLE_NBUFFERS, .cpu_funcs = {mix_cpu}},
    {.name = "on cuda",
     .nbuffers = STARPU_VARIABLE_NBUFFERS,
     .cuda_funcs = {mix_cuda},
     .cuda_flags = {STARPU_CUDA_ASYNC}},
    {.name = "on either",
     .nbuffers = STARPU_VARIABLE_NBUFFERS,
     .cpu_funcs = {mix_cpu},
     .cuda_funcs = {mix_cuda},
     .cuda_flags = {STARPU_CUDA_ASYNC}},
};

struct starpu_codelet clearing = {.name = "clear", .cpu_funcs = {mix_cpu}, .cuda_funcs = {mix_cuda}};
struct starpu_codelet merging = {.name = "merge", .cpu_funcs = {mix_cpu}, .cuda_funcs = {mix_cuda}};
