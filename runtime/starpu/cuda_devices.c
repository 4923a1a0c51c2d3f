#include "runtime/starpu/cuda.h"

#include "tracing/support/error.h"

#include <cuda_runtime_api.h>
#include <errno.h>
#include <stdio.h>

bool lw_cuda_is_built(void)
{
    return true;
}

char *lw_cuda_version(void)
{
    return lw_format("%d.%d", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
}

int lw_cuda_count(void)
{
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error)
        lw_fail(ENODEV, "%s", cudaGetErrorString(error));
    else
        lw_fail(ENODEV, "it finds only %d", count);
    return error ? 0 : count;
}

/* Two operations for each FP32 unit in each cycle. Volta, Turing and the A100 have half the units. */
static double peak_flops(int ordinal, const struct cudaDeviceProp *properties)
{
    int kilohertz = 0;
    cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, ordinal);
    int units = 10 * properties->major + properties->minor <= 80 ? 64 : 128;
    return 2e3 * kilohertz * units * properties->multiProcessorCount;
}

static void write_uuid(const cudaUUID_t *uuid, char *text)
{
    text += sprintf(text, "GPU");
    for (int i = 0; i < 16; i++)
        text += sprintf(text, i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-%02x" : "%02x",
                        (unsigned char)uuid->bytes[i]);
}

void lw_cuda_describe(int ordinal, struct lw_device *device)
{
    struct cudaDeviceProp properties = {0};
    cudaGetDeviceProperties(&properties, ordinal);
    device->ordinal = ordinal;
    device->memory = (int64_t)properties.totalGlobalMem;
    device->peak_flops = peak_flops(ordinal, &properties);
    snprintf(device->name, sizeof device->name, "%s", properties.name);
    cudaDeviceGetPCIBusId(device->bus_id, sizeof device->bus_id, ordinal);
    write_uuid(&properties.uuid, device->uuid);
}
