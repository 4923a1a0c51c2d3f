/* For any processor: the compiler maps 16-byte vectors to whatever it has. */
#include "kernels/force/force.h"

#include <math.h>

#define TARGET
#define HELD 2
#define CUBE_SCALE_FP32 1.0

typedef float floats __attribute__((vector_size(16)));
typedef double doubles __attribute__((vector_size(16)));

static inline floats inverse_cube_fp32(floats square)
{
    return 1 / (square * (floats){sqrtf(square[0]), sqrtf(square[1]), sqrtf(square[2]), sqrtf(square[3])});
}

static inline doubles inverse_cube_fp64(doubles square)
{
    return 1 / (square * (doubles){sqrt(square[0]), sqrt(square[1])});
}

static inline doubles inverse_root_fp64(doubles square)
{
    return 1 / (doubles){sqrt(square[0]), sqrt(square[1])};
}

static inline float total_fp32(floats vector)
{
    return vector[0] + vector[1] + vector[2] + vector[3];
}

static inline double total_fp64(doubles vector)
{
    return vector[0] + vector[1];
}

#include "kernels/force/templates.h"

static bool usable(void)
{
    return true;
}

const struct lw_cpu_kernels lw_portable_kernels = {
    "portable", usable, {attract_fp32, attract_fp64}, bind_fp64};
