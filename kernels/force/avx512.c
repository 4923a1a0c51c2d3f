/* The processor estimates y = 1 / r to 14 bits. With e = 1 - r^2 y^2, the true 1 / r^n is y^n (1 - e)^(-n/2),
 * and a few terms of that series cost less than refining y and then raising it. */
#include "kernels/force/force.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f")))
#define HELD 4
#define CUBE_SCALE_FP32 1.5

typedef __m512 floats;
typedef __m512d doubles;

TARGET static inline floats inverse_cube_fp32(floats square)
{
    const floats root = _mm512_rsqrt14_ps(square), inverse = root * root;
    return inverse * root * (5.0F / 3 - square * inverse);
}

TARGET static inline doubles inverse_cube_fp64(doubles square)
{
    const doubles root = _mm512_rsqrt14_pd(square), inverse = root * root, e = 1 - square * inverse;
    return inverse * root * (1 + e * (1.5 + e * (15.0 / 8 + e * (35.0 / 16))));
}

TARGET static inline doubles inverse_root_fp64(doubles square)
{
    const doubles root = _mm512_rsqrt14_pd(square), e = 1 - square * root * root;
    return root + root * e * (0.5 + e * (3.0 / 8 + e * (5.0 / 16)));
}

TARGET static inline float total_fp32(floats vector)
{
    return _mm512_reduce_add_ps(vector);
}

TARGET static inline double total_fp64(doubles vector)
{
    return _mm512_reduce_add_pd(vector);
}

#include "kernels/force/templates.h"

static bool usable(void)
{
    return __builtin_cpu_supports("avx512f");
}

const struct lw_cpu_kernels lw_avx512_kernels = {"AVX-512", usable, {attract_fp32, attract_fp64}, bind_fp64};
#endif
