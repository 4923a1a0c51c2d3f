/* A toolkit whose CUPTI is missing or too old. Only the first call is ever made. */
#include "runtime/starpu/kernel_watch.h"

#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

bool lw_kernel_watch_start(void)
{
    return false;
}

/* clang-format off */
void lw_kernel_watch_stop(void) { abort(); }
void lw_kernel_watch_enter(struct lw_watched_call *call, int worker) { abort(); }
void lw_kernel_watch_leave(int worker) { abort(); }
void lw_kernel_watch_record(int change) { abort(); }
void lw_kernel_watch_fetch(void) { abort(); }
void lw_kernel_watch_forget(struct lw_watched_call *call) { abort(); }
/* clang-format on */

/* NOLINTEND(misc-unused-parameters) */
