#include "config.h"
#include "tests/bulk/bulk.h"
#include "tests/simulated/host_kernel.h"

#ifdef HAVE_CUDA
#include <starpu_cublas_v2.h>
#endif

static void multiply(void *buffers[], void *unused)
{
    (void)unused;
    reach_simulated_gpu();
    double *c = (double *)STARPU_MATRIX_GET_PTR(buffers[0]);
    const double *a = (double *)STARPU_MATRIX_GET_PTR(buffers[1]);
    double factor = *(double *)STARPU_MATRIX_GET_PTR(buffers[2]);
    size_t count = (size_t)STARPU_MATRIX_GET_NX(buffers[0]) * STARPU_MATRIX_GET_NY(buffers[0]);
    for (size_t i = 0; i < count; i++)
        c[i] += factor * a[i];
}

static void double_values(void *buffers[], void *unused)
{
    (void)unused;
    reach_simulated_gpu();
    double *values = (double *)STARPU_VECTOR_GET_PTR(buffers[0]);
    for (size_t i = 0; i < STARPU_VECTOR_GET_NX(buffers[0]); i++)
        values[i] *= 2;
}

static void add_values(void *buffers[], void *unused)
{
    (void)unused;
    reach_simulated_gpu();
    double *sums = (double *)STARPU_VECTOR_GET_PTR(buffers[0]);
    for (size_t i = 0; i < STARPU_VECTOR_GET_NX(buffers[0]); i++)
        sums[i] += ((const double *)STARPU_VECTOR_GET_PTR(buffers[1]))[i];
}

static void do_nothing(void *buffers[], void *unused)
{
    (void)buffers, (void)unused;
}

struct starpu_codelet multiply_codelet = {.name = "multiply",
                                          .cpu_funcs = {multiply},
                                          .cuda_flags = {STARPU_CUDA_ASYNC},
                                          .nbuffers = 3,
                                          .modes = {STARPU_RW, STARPU_R, STARPU_R}};
struct starpu_codelet double_codelet = {.name = "double",
                                        .cpu_funcs = {double_values},
                                        .cuda_flags = {STARPU_CUDA_ASYNC},
                                        .nbuffers = 1,
                                        .modes = {STARPU_RW}};
struct starpu_codelet add_codelet = {.name = "add",
                                     .cpu_funcs = {add_values},
                                     .cuda_flags = {STARPU_CUDA_ASYNC},
                                     .nbuffers = 2,
                                     .modes = {STARPU_RW, STARPU_R}};
struct starpu_codelet empty_codelet = {
    .name = "empty", .cpu_funcs = {do_nothing}, .nbuffers = STARPU_VARIABLE_NBUFFERS};

#ifdef HAVE_CUDA
static void multiply_on_gpu(void *buffers[], void *unused)
{
    (void)unused;
    int n = (int)STARPU_MATRIX_GET_NX(buffers[0]);
    const double one = 1;
    cublasDgemm(starpu_cublas_get_local_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one,
                (double *)STARPU_MATRIX_GET_PTR(buffers[1]), n, (double *)STARPU_MATRIX_GET_PTR(buffers[2]),
                n, &one, (double *)STARPU_MATRIX_GET_PTR(buffers[0]), n);
}

static void double_on_gpu(void *buffers[], void *unused)
{
    (void)unused;
    const double two = 2;
    cublasDscal(starpu_cublas_get_local_handle(), (int)STARPU_VECTOR_GET_NX(buffers[0]), &two,
                (double *)STARPU_VECTOR_GET_PTR(buffers[0]), 1);
}

static void add_on_gpu(void *buffers[], void *unused)
{
    (void)unused;
    const double one = 1;
    cublasDaxpy(starpu_cublas_get_local_handle(), (int)STARPU_VECTOR_GET_NX(buffers[0]), &one,
                (double *)STARPU_VECTOR_GET_PTR(buffers[1]), 1, (double *)STARPU_VECTOR_GET_PTR(buffers[0]),
                1);
}
#else
#define add_on_gpu NULL
#define multiply_on_gpu NULL
#define double_on_gpu NULL
#endif

static bool uses_cublas(void)
{
    return starpu_cuda_worker_get_count() && !getenv("SIMULATED_GPUS");
}

/* A simulated GPU's memory is host memory, so the CPU's kernels serve there. */
void kernels_start(void)
{
    if (!starpu_cuda_worker_get_count())
        return;
    multiply_codelet.cuda_funcs[0] = uses_cublas() ? multiply_on_gpu : multiply;
    double_codelet.cuda_funcs[0] = uses_cublas() ? double_on_gpu : double_values;
    add_codelet.cuda_funcs[0] = uses_cublas() ? add_on_gpu : add_values;
    multiply_codelet.where = double_codelet.where = add_codelet.where = STARPU_CUDA;
    if (uses_cublas())
        starpu_cublas_init();
}

void kernels_stop(void)
{
    if (uses_cublas())
        starpu_cublas_shutdown();
}
