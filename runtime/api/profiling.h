/* StarPU's profiling of tasks and of workers, from the times that the clients report. */
#ifndef LANEWAY_PROFILING_H
#define LANEWAY_PROFILING_H

#include "runtime/api/front.h"

/* These two do nothing unless the program has turned profiling on. The second needs the front's lock. */
void lw_profiling_describe(struct starpu_task *task, const struct lw_operation *ended);
void lw_profiling_count(const struct lw_task *ended);

/* With the lock: starts every lane's totals anew, for `lane_count` lanes. */
void lw_profiling_reset(int lane_count);

#endif
