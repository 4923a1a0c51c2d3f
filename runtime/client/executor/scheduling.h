/* Leaves a CPU task to StarPU, which orders it, fetches its data and picks its lane. */
#ifndef LANEWAY_CLIENT_EXECUTOR_SCHEDULING_H
#define LANEWAY_CLIENT_EXECUTOR_SCHEDULING_H

#include "runtime/client/executor/tasks.h"

void lw_scheduling_submit(struct lw_client_task *task);

/* Whether any such task has not ended. */
bool lw_scheduling_has_tasks(void);

#endif
