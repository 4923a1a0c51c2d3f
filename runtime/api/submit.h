/* Turns the program's tasks into operations. */
#ifndef LANEWAY_SUBMIT_H
#define LANEWAY_SUBMIT_H

#include "runtime/api/handles.h"

/* A task's handles and their modes. */
struct lw_buffers {
    struct starpu_data_descr *all;
    size_t count;
};

/* The mode that a codelet states for a buffer, or STARPU_NONE. */
enum starpu_data_access_mode lw_stated_mode(const struct starpu_codelet *codelet, size_t buffer);

/* The task's own handles and modes. The array is for the caller to free. */
int lw_submit_read_buffers(const struct starpu_task *task, struct lw_buffers *buffers);

/* Checks a task that has a codelet, and makes its operation, as yet without buffers. Call it without the
 * lock. */
int lw_submit_create(const struct starpu_task *task, size_t count, struct lw_operation **result);

/* With the lock: gives the operation its buffers, and with that its place among the uses of their handles.
 * It must be handed over before the lock is let go. After an error it is still the caller's. */
int lw_submit_attach(struct lw_operation *operation, struct lw_buffers buffers);

/* Puts the codelet's name before the error's sentence. */
int lw_submit_refuse(const struct lw_codelet *codelet, int error);

/* Whether all that the task needs is to run, in program order. */
bool lw_submit_is_plain(const struct starpu_task *task);
/* Its handles are `buffers`, not its own. If it is synchronous, this waits, and gives it its outcome. */
int lw_submit_plain(struct starpu_task *task, struct lw_buffers buffers);

/* Gives the task its kernel's return value, and its times if StarPU's profiling is on. */
void lw_submit_report(struct starpu_task *task, struct lw_operation *operation);

#endif
