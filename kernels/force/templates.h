/* Makes attract_fp32, attract_fp64 and bind_fp64 for one instruction set. The includer defines
 *
 *   TARGET                  the attribute that enables the instructions
 *   HELD                    the number of bodies whose sums fit in registers
 *   floats, doubles         vector types
 *   total_fp32, _fp64       the sum of a vector
 *   inverse_cube_fp32       1 / (CUBE_SCALE_FP32 r^3) from r^2; the scale is applied to the sums
 *   inverse_cube_fp64       1 / r^3 from r^2
 *   inverse_root_fp64       1 / r from any positive r^2 */
#define REAL float
#define VECTOR floats
#define NAMED(name) name##_fp32
#define CUBE_SCALE CUBE_SCALE_FP32
#include "kernels/force/attract_template.h"

#define REAL double
#define VECTOR doubles
#define NAMED(name) name##_fp64
#define CUBE_SCALE 1.0
#include "kernels/force/attract_template.h" // NOLINT(readability-duplicate-include)

#include "kernels/force/bind_template.h"
