/* Runs CPU tasks without StarPU's scheduler. A lane stays in one carrier for as long as it finds tasks in the
 * ready list, and releases each task's successors itself. */
#ifndef LANEWAY_CLIENT_EXECUTOR_CPU_LISTS_H
#define LANEWAY_CLIENT_EXECUTOR_CPU_LISTS_H

#include "runtime/client/executor/tasks.h"

void lw_cpu_lists_start(void);
/* All carriers must have ended. */
void lw_cpu_lists_stop(void);

/* The task must have no scratch buffer, since only StarPU has memory for one. */
void lw_cpu_lists_submit(struct lw_client_task *task);

/* On the thread of a lane that is idle in StarPU. */
void lw_cpu_lists_start_carrier(int worker);

#endif
