/* How a task that is not ready keeps its place among the uses of its handles: behind a gate, which is a
 * handle of Laneway's own that is held until then. All under the front's lock. */
#ifndef LANEWAY_GATES_H
#define LANEWAY_GATES_H

#include "runtime/api/submit.h"

/* Which of a task's buffers ask for program order, and which do not. */
struct lw_consistency {
    bool some_keep_order, some_do_not;
};

int lw_gates_read_consistency(const struct starpu_task *task, struct lw_buffers buffers,
                              struct lw_consistency *consistency);

/* For a task that has its buffers, before it is handed over. */
struct lw_handle *lw_gates_close(struct lw_operation *task);
void lw_gates_open(struct lw_handle *gate);
bool lw_gates_any_closed(void);
/* Whether a later task with these buffers would have to wait for the one behind a gate. */
bool lw_gates_hold_up(const struct lw_operation *gated, struct lw_buffers buffers);

/* An operation, yet to be handed over, that ends when the earlier tasks in this one's way have. */
struct lw_operation *lw_gates_fence(const struct lw_operation *task);

#endif
