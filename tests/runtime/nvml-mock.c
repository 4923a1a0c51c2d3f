/* Stands in for NVIDIA's management library on a host with two GPUs. */
#include <stdio.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration */
#define EXPORTED(declaration)                                                                                \
    __attribute__((visibility("default"))) declaration;                                                      \
    declaration
/* NOLINTEND(bugprone-macro-parentheses) */

EXPORTED(int nvmlInit_v2(void))
{
    return 0;
}

EXPORTED(int nvmlDeviceGetCount_v2(unsigned *count))
{
    *count = 2;
    return 0;
}

EXPORTED(int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device))
{
    *device = index ? "GPU-second" : "GPU-first";
    return 0;
}

EXPORTED(int nvmlDeviceGetUUID(void *device, char *text, unsigned size))
{
    snprintf(text, size, "%s", (const char *)device);
    return 0;
}
