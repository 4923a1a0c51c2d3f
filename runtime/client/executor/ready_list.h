/* The actions that wait for nothing more. Tasks go to the CPU lanes by priority, and then in the order of the
 * server's commands. All other actions go to the communication thread. Any thread may add actions. */
#ifndef LANEWAY_CLIENT_EXECUTOR_READY_LIST_H
#define LANEWAY_CLIENT_EXECUTOR_READY_LIST_H

#include "runtime/client/executor/tasks.h"

/* `wakeup` is the communication thread's. */
void lw_ready_list_start(struct lw_wakeup *wakeup);
void lw_ready_list_stop(void);

/* Takes a list of actions that became ready at `now`. */
void lw_ready_list_add(struct lw_queue_node *actions, int64_t now);
/* The same for a lane, which gets its next task in return, or NULL. It gets none that has more buffers than
 * `most_buffers`. */
struct lw_client_task *lw_ready_list_exchange(struct lw_queue_node *actions, int64_t now, int worker,
                                              unsigned most_buffers);

/* On the communication thread: starts the actions that are for it, and says whether there were any. */
bool lw_ready_list_start_others(void);

#endif
