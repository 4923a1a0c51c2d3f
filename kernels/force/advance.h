/* The leapfrog's work on one body between two force evaluations, for the host and the device alike. */
#ifndef LANEWAY_KERNELS_FORCE_ADVANCE_H
#define LANEWAY_KERNELS_FORCE_ADVANCE_H

#include "kernels/force/force.h"

#ifdef __CUDACC__
#define LW_ANYWHERE __host__ __device__
#else
#define LW_ANYWHERE
#endif

enum {
    LW_MOST_SUMS = 128
};

/* Points are measured from `origin` and scaled by powers of two, so that any units suit FP32. */
struct lw_frame {
    double origin[3];
    double per_length, per_mass;
    double acceleration; /* what a force sum of 1 is, in the user's units */
};

struct lw_move {
    struct lw_frame frame;
    double ending, beginning; /* the lengths of the step that ends and of the one that begins, or 0 */
    enum lw_precision precision;
};

/* If there are no force sums, the acceleration that is stored in the state is used. */
struct lw_advance {
    struct lw_move move;
    double *state;
    void *points;
    size_t stride, bodies;
    unsigned sum_count;
    const double *sums[LW_MOST_SUMS];
};

LW_ANYWHERE static inline void lw_put_point(const struct lw_advance *work, size_t at, double value)
{
    if (work->move.precision == LW_FP32)
        ((float *)work->points)[at] = (float)value;
    else
        ((double *)work->points)[at] = value;
}

LW_ANYWHERE static inline void lw_advance_along(const struct lw_advance *work, size_t at)
{
    double *velocity = work->state + LW_VELOCITY * work->stride + at;
    double *acceleration = work->state + LW_ACCELERATION * work->stride + at;
    if (work->sum_count) {
        double sum = 0;
        for (unsigned s = 0; s < work->sum_count; s++)
            sum += work->sums[s][at];
        *acceleration = sum * work->move.frame.acceleration;
    }
    /* Two kicks rather than one, so that a run which stops between them rounds in the same way. */
    *velocity += *acceleration * (work->move.ending / 2);
    *velocity += *acceleration * (work->move.beginning / 2);
    work->state[at] += *velocity * work->move.beginning;
}

/* Updates one row of a body's point: a coordinate, or the mass. The rows do not depend on each other.
 * `body` may be any below the stride. Those that only fill the block up are kept far from all others. */
LW_ANYWHERE static inline void lw_advance_row(const struct lw_advance *work, size_t row, size_t body)
{
    const struct lw_frame *frame = &work->move.frame;
    const size_t at = row * work->stride + body;
    double value = 0x1p20;
    if (row == LW_MASS) {
        value = work->state[at] * frame->per_mass;
    } else if (body < work->bodies) {
        lw_advance_along(work, at);
        value = (work->state[at] - frame->origin[row]) * frame->per_length;
    }
    lw_put_point(work, at, value);
}

#endif
