/* Keeps the views of a handle coherent: the handle itself, and the parts of each of its plans. Each is an
 * ordinary handle to the server, and a value passes between them only when an access needs that. Where a
 * function takes `at_home`, that says that the access is the program's own, and not a task's. */
#ifndef LANEWAY_FRONTEND_VIEWS_H
#define LANEWAY_FRONTEND_VIEWS_H

#include "runtime/frontend/data/handle.h"

/* Whether an access is just that, with nothing to do before it. */
static inline bool lw_views_are_plain(const struct lw_handle *handle)
{
    return !handle->plan && !handle->plans && !handle->reduction;
}

/* Call before an access in `mode`. -ENODATA if that needs a value which nothing has written. */
int lw_views_prepare(struct lw_handle *handle, unsigned mode, bool at_home);
/* Call before an access that writes or reduces, once all of the operation's handles are prepared. */
void lw_views_outdate_others(struct lw_handle *handle);

/* Grows with each such access to a view that may have bytes in common with this one. */
uint64_t lw_views_write_count(const struct lw_handle *handle);

/* For a write that may leave some bytes as they are: returns a mode that also reads, if there is a value. */
unsigned lw_views_keep_value(struct lw_handle *handle, unsigned mode, bool at_home);

/* Makes the handle current: brings in what other views and its accumulators hold. */
void lw_views_refresh(struct lw_handle *handle, bool at_home);

/* One task cannot write two views of the same data, since only one of them could then be current. Note each
 * handle that it writes: false means that this one clashes with an earlier one. Then forget them all. */
bool lw_views_note_write(struct lw_handle *handle);
void lw_views_forget_write(struct lw_handle *handle);

#endif
