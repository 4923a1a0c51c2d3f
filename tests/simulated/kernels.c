/* Kernel launches. Device code cannot run here, so each kernel of tests/runtime has a twin in host code. The
 * functions whose names begin with two underscores are those that nvcc's output calls. */
#include "tests/simulated/simulator.h"

#include "tests/runtime/mixing.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */

enum {
    SHORTEST_KERNEL = 30000 /* nanoseconds */
};

typedef void launcher(const void *argument, cudaStream_t stream);

/* A kernel for which the tests have no twin has no launcher. */
struct kernel {
    const void *stub;
    launcher *launch;
    struct kernel *next;
};

static struct kernel *kernels;

static _Thread_local struct {
    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
} configuration;

static void add_one(const void *argument)
{
    long *value = *(long *const *)argument;
    if (value)
        ++*value;
    else
        raise_fault();
}

static void do_nothing(const void *argument)
{
    (void)argument;
}

static void mix_views(const void *argument)
{
    mix(argument);
}

static void require_on_own_gpu(const void *address, cudaStream_t stream)
{
    require(device_of(address, 1) == device_of_stream(stream),
            "a kernel is given memory that is not its GPU's");
}

static void launch_increment(const void *argument, cudaStream_t stream)
{
    const long *value = *(long *const *)argument;
    if (value)
        require_on_own_gpu(value, stream);
    enqueue(stream, SHORTEST_KERNEL, add_one, argument, sizeof value);
}

static void launch_delay(const void *argument, cudaStream_t stream)
{
    enqueue(stream, *(const int64_t *)argument, do_nothing, argument, 0);
}

static void launch_mix(const void *argument, cudaStream_t stream)
{
    const struct mixture *mixture = argument;
    for (int i = 0; i < mixture->count; i++)
        if (size_of(&mixture->views[i]))
            require_on_own_gpu(mixture->views[i].start, stream);
    enqueue(stream, SHORTEST_KERNEL, mix_views, mixture, sizeof *mixture);
}

static launcher *find_twin(const char *mangled_name)
{
    static const struct {
        const char *name;
        launcher *launch;
    } twins[] = {
        {"increment_kernel", launch_increment}, {"delay_kernel", launch_delay}, {"mix_kernel", launch_mix}};
    for (size_t i = 0; i < sizeof twins / sizeof *twins; i++)
        if (strstr(mangled_name, twins[i].name))
            return twins[i].launch;
    return NULL;
}

EXPORTED(void **__cudaRegisterFatBinary(void *binary))
{
    return binary;
}

EXPORTED(void __cudaRegisterFatBinaryEnd(void **binary))
{
    (void)binary;
}

EXPORTED(void __cudaUnregisterFatBinary(void **binary))
{
    (void)binary;
}

/* nvcc passes more arguments, which say nothing that is needed here. */
EXPORTED(void __cudaRegisterFunction(void **binary, const void *stub, const char *name))
{
    (void)binary;
    struct kernel *kernel = malloc(sizeof *kernel);
    *kernel = (struct kernel){stub, find_twin(name), kernels};
    kernels = kernel;
}

EXPORTED(unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream))
{
    configuration = (__typeof__(configuration)){grid, block, shared, stream};
    return 0;
}

EXPORTED(cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                                cudaStream_t *stream))
{
    *grid = configuration.grid;
    *block = configuration.block;
    *shared = configuration.shared;
    *stream = configuration.stream;
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,
                             cudaStream_t stream)
{
    announce_launch(stream);
    ENTER;
    (void)gridDim, (void)blockDim, (void)sharedMem;
    const struct kernel *kernel;
    LL_SEARCH_SCALAR(kernels, kernel, stub, func);
    require(kernel && kernel->launch, "a kernel is launched that has no twin in host code");
    require(device_of_stream(stream) == use_current(), "a kernel is launched on a stream of another GPU");
    int64_t start = free_time(stream);
    kernel->launch(*args, stream);
    record_kernel(start, free_time(stream));
    return cudaSuccess;
}

/* From CUDA 13 on, a launch goes through these two. */

EXPORTED(cudaError_t __cudaGetKernel(const void **kernel, const void *stub))
{
    *kernel = stub;
    return cudaSuccess;
}

EXPORTED(cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared, cudaStream_t stream))
{
    return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

/* NOLINTEND(bugprone-reserved-identifier) */
