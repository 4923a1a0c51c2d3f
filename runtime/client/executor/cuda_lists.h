/* Runs CUDA tasks. StarPU lets a task start only once it has seen those before it end, which leaves the GPU
 * idle between short kernels. So short tasks whose data are on the GPU already are gathered in a list, which
 * StarPU takes for one task with all their buffers, and whose kernels are launched back to back. A list that
 * is running still takes tasks that need no further buffer. Any other task is a list of its own.
 *
 * These calls are for the communication thread. */
#ifndef LANEWAY_CLIENT_EXECUTOR_CUDA_LISTS_H
#define LANEWAY_CLIENT_EXECUTOR_CUDA_LISTS_H

#include "runtime/client/executor/launches.h"

/* Unless the site has CUPTI, each list has one task. */
void lw_cuda_lists_start(const struct lw_site *site);
/* All carriers must have ended. */
void lw_cuda_lists_stop(void);

void lw_cuda_lists_add(struct lw_client_task *task);
/* False unless an open list has written the replica, and takes the read-back. */
bool lw_cuda_lists_add_read_back(const struct lw_replica *replica, struct lw_read_back *read_back);

/* Call before any other command uses the replica. */
void lw_cuda_lists_make_way(struct lw_replica *replica, bool is_write);
/* Has StarPU order all tasks so far that use the replica before whatever it is given next. */
void lw_cuda_lists_close_users(const struct lw_replica *replica);

/* Submits the lists that have been gathered, as far as their lanes are free for them. */
void lw_cuda_lists_flush(void);

#endif
