/* As in avx512.c, but the estimate of 1 / r has 12 bits and exists for FP32 only. */
#include "kernels/force/force.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,fma")))
#define HELD 2
#define CUBE_SCALE_FP32 1.5

typedef __m256 floats;
typedef __m256d doubles;

TARGET static inline floats inverse_cube_fp32(floats square)
{
    const floats root = _mm256_rsqrt_ps(square), inverse = root * root;
    return inverse * root * (5.0F / 3 - square * inverse);
}

TARGET static inline doubles inverse_cube_fp64(doubles square)
{
    const doubles root = _mm256_cvtps_pd(_mm_rsqrt_ps(_mm256_cvtpd_ps(square)));
    const doubles inverse = root * root, e = 1 - square * inverse;
    return inverse * root * (1 + e * (1.5 + e * (15.0 / 8 + e * (35.0 / 16 + e * (315.0 / 128)))));
}

TARGET static inline doubles inverse_root_fp64(doubles square)
{
    return 1 / _mm256_sqrt_pd(square);
}

TARGET static inline float total_fp32(floats vector)
{
    __m128 half = _mm256_castps256_ps128(vector) + _mm256_extractf128_ps(vector, 1);
    half += _mm_movehl_ps(half, half);
    return half[0] + half[1];
}

TARGET static inline double total_fp64(doubles vector)
{
    const __m128d half = _mm256_castpd256_pd128(vector) + _mm256_extractf128_pd(vector, 1);
    return half[0] + half[1];
}

#include "kernels/force/templates.h"

static bool usable(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

const struct lw_cpu_kernels lw_avx2_kernels = {"AVX2", usable, {attract_fp32, attract_fp64}, bind_fp64};
#endif
