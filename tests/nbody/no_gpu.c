/* Takes the place of gpu.cu in builds without CUDA. */
#include "tests/nbody/sample.h"

#include <math.h>

bool gpu_present(void)
{
    return false;
}

double gpu_attract(const struct sample *a, const struct sample *b, double softening_squared, bool plain)
{
    (void)a, (void)b, (void)softening_squared, (void)plain;
    return NAN;
}

double gpu_bind(const struct sample *a, const struct sample *b, double softening_squared)
{
    (void)a, (void)b, (void)softening_squared;
    return NAN;
}
