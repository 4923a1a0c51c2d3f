/* For a test's kernel that is host code even on a simulated GPU. */
#ifndef LANEWAY_TESTS_HOST_KERNEL_H
#define LANEWAY_TESTS_HOST_KERNEL_H

#include <dlfcn.h>
#include <starpu.h>

/* Call before touching a buffer. Real host code could reach a GPU's memory only through CUDA, where it would
 * wait for earlier kernels, so this makes an empty copy. */
static inline void reach_simulated_gpu(void)
{
    if (starpu_worker_get_type(starpu_worker_get_id()) != STARPU_CUDA_WORKER)
        return;
    int (*copy)(void *to, const void *from, size_t size, int kind) = dlsym(RTLD_DEFAULT, "cudaMemcpy");
    copy(NULL, NULL, 0, 0);
}

#endif
