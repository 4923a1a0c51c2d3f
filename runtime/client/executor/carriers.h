/* A carrier is the StarPU task within which a lane runs the server's tasks: one of them, or a list. A kernel
 * that asks StarPU for its current task gets the carrier, so meanwhile that is dressed up as the kernel's
 * own.
 */
#ifndef LANEWAY_CLIENT_EXECUTOR_CARRIERS_H
#define LANEWAY_CLIENT_EXECUTOR_CARRIERS_H

#include "runtime/client/executor/tasks.h"

/* `worker` is the lane that it is pinned to, or -1. Its callbacks all get `context`. */
struct starpu_task *lw_carrier_create(struct starpu_codelet *codelet, int worker, void *context);
void lw_carrier_set_buffers(struct starpu_task *carrier, unsigned count, const starpu_data_handle_t *handles,
                            const enum starpu_data_access_mode *modes);
/* Ends the process if StarPU refuses. */
void lw_carrier_submit(struct starpu_task *carrier);

/* These two are for the carrier's function, which must undress it before it returns. The first gives the
 * kernel's buffers. `original` is a copy from before it was first dressed. */
void **lw_carrier_dress(struct starpu_task *carrier, const struct lw_client_task *task);
void lw_carrier_undress(struct starpu_task *carrier, const struct starpu_task *original);

#endif
