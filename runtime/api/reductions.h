/* STARPU_REDUX. Tasks add to accumulators, one for each lane, which are ordinary handles and live wherever
 * their tasks run. The next other access merges them in a binary tree of tasks. All under the front's lock.
 */
#ifndef LANEWAY_REDUCTIONS_H
#define LANEWAY_REDUCTIONS_H

#include "runtime/api/operations.h"

struct lw_reduction {
    struct lw_codelet *initialize, *merge;
    int lane_count, turn;
    struct lw_handle **accumulators; /* by lane, with gaps; NULL while there are none */
};

void lw_reductions_set(struct lw_handle *handle, const struct lw_reduction *methods);

/* An accumulator for a task, which is pinned to `lane` unless that is -1. */
struct lw_handle *lw_reductions_accumulator(struct lw_handle *handle, int lane);
void lw_reductions_merge(struct lw_handle *handle);

/* Gives a handle that nothing has written its neutral value. */
void lw_reductions_initialize(struct lw_handle *handle);

static inline bool lw_reductions_are_open(const struct lw_handle *handle)
{
    return handle->reduction && handle->reduction->accumulators;
}

#endif
