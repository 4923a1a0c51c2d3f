/* Checks a task and hands it to the server. */
#ifndef LANEWAY_SUBMIT_H
#define LANEWAY_SUBMIT_H

#include "runtime/api/front.h"

/* The handles are `buffers`, not the task's. `ending` is copied; its task, if it has one, is `task`. */
int lw_submit(const char *call, const struct starpu_task *task, const struct starpu_data_descr *buffers,
              size_t count, const struct lw_ending *ending);

/* The mode that a codelet states for a buffer, or STARPU_NONE. */
enum starpu_data_access_mode lw_stated_mode(const struct starpu_codelet *codelet, size_t buffer);

#endif
