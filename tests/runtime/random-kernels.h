/* The random graphs' codelets. */
#ifndef LANEWAY_RANDOM_KERNELS_H
#define LANEWAY_RANDOM_KERNELS_H

#include "tests/runtime/mixing.h"

#include <starpu.h>

/* For cores, for GPUs and for either. Their values are a mixture's seed, its count and its buffers' modes. */
extern struct starpu_codelet codelets[3];
extern struct starpu_codelet clearing, merging;

struct view view_of(const void *interface);
/* A task adds to what it reduces or commutes on, so that the order of such tasks does not matter. */
struct view used_as(struct view view, int mode);

#endif
