/* Random blocks, the plain sums to check kernels against, and one way to call a kernel of any kind. */
#ifndef LANEWAY_TESTS_SAMPLE_H
#define LANEWAY_TESTS_SAMPLE_H

#include "kernels/force/force.h"

struct sample {
    struct lw_block block;
    enum lw_precision precision;
    size_t bodies;
    double *exact; /* the points before they were rounded to the precision */
};

/* A cloud of unequal masses, some of them zero. Its sums are zero. */
struct sample sample_make(size_t bodies, enum lw_precision precision, unsigned seed);
void sample_free(struct sample *sample);
void sample_clear(struct sample *sample);

/* The relative root-mean-square error of `pulled`'s sums, taken over 64 to 128 bodies if there are more. */
double sample_error(const struct sample *pulled, const struct sample *pulling, double softening_squared);
double sample_binding(const struct sample *a, const struct sample *b, double softening_squared);

/* These take host memory, and are false or fail if there is no GPU. Attraction is one-sided if `plain`, and
 * returns the kernel's seconds. */
bool gpu_present(void);
double gpu_attract(const struct sample *a, const struct sample *b, double softening_squared, bool plain);
double gpu_bind(const struct sample *a, const struct sample *b, double softening_squared);

#endif
