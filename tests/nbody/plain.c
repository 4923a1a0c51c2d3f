/* Built for the benchmark as a module, once for each set of compiler flags. */
#include "kernels/force/force.h"

#include <tgmath.h>

#define NAMED plain_fp32
#define REAL float
#include "tests/nbody/plain_template.h"

#define NAMED plain_fp64
#define REAL double
#include "tests/nbody/plain_template.h" // NOLINT(readability-duplicate-include)

void plain_attract(const struct lw_block *block, enum lw_precision precision, double softening_squared);

void plain_attract(const struct lw_block *block, enum lw_precision precision, double softening_squared)
{
    if (precision == LW_FP32)
        plain_fp32(block, softening_squared);
    else
        plain_fp64(block, softening_squared);
}
