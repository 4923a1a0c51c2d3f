/* Calls kernels on the lanes, and knows which task each lane is running. */
#ifndef LANEWAY_CLIENT_EXECUTOR_KERNELS_H
#define LANEWAY_CLIENT_EXECUTOR_KERNELS_H

#include "runtime/client/executor/running_task.h"
#include "runtime/client/executor/tasks.h"

void lw_kernels_start(const struct lw_site *site);
void lw_kernels_stop(void);

/* These two are for a carrier's function, and leave the carrier dressed. The first also times the kernel, and
 * the second leaves that to the caller. */
void lw_kernels_run_on_cpu(struct lw_client_task *task, int worker);
void lw_kernels_call(struct lw_client_task *task, struct starpu_task *carrier, int worker);

/* On the lane's own thread. `task` may be NULL. */
void lw_kernels_set_running(int worker, const struct lw_client_task *task, int64_t since);

/* Whether the address is within a custom buffer of the kernel that this thread is running, and not at its
 * start. */
bool lw_kernels_have_within_buffer(const void *address);

/* These are safe in a signal handler. */

/* The lane that the calling thread is, or that started it; or -1. */
int lw_kernels_worker_of_thread(void);
struct lw_running_task lw_kernels_running(int worker);

#endif
