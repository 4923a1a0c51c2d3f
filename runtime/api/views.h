/* Keeps a handle and its parts coherent. Each is an ordinary handle to the server, and values pass between
 * them only when an access needs that: by a copying task where they are on clients, and for nothing where
 * they are in the program's memory, which they share. All under the front's lock. */
#ifndef LANEWAY_VIEWS_H
#define LANEWAY_VIEWS_H

#include "runtime/api/operations.h"
#include "runtime/starpu/cuts.h"

/* One way to divide a handle. */
struct lw_plan {
    struct lw_handle *parent, **parts;
    size_t count;
    struct lw_cut *cuts; /* by part; NULL if no task can copy them, and values must go by the server */
    struct lw_codelet *split, *gather;
    bool synchronous, overlaps;
    bool valid;   /* the parts hold the current value */
    bool dirty;   /* and the parent does not */
    bool retired; /* the program is done with it */
    struct lw_plan *next;
};

/* Whether an access is just that, with nothing to do before it. */
static inline bool lw_views_are_plain(const struct lw_handle *handle)
{
    return !handle->plan && !handle->plans && !handle->reduction;
}

/* Whether the handle can be read, once it is brought up to date. */
bool lw_views_have_value(const struct lw_handle *handle);

/* Call before an access in `mode`; with `at_home`, it is the program's own. -ENODATA if it reads a handle
 * that nothing has written. */
int lw_views_prepare(struct lw_handle *handle, unsigned mode, bool at_home);
/* Call before an access that writes or reduces, once all of the operation's handles are prepared. */
void lw_views_outdate_others(struct lw_handle *handle);

/* Brings in what the handle's parts and accumulators hold. */
void lw_views_refresh(struct lw_handle *handle, bool at_home);

/* Adds the handles that share memory with this one: for errands that may overwrite it, or else in `mode`. */
void lw_views_add_bystanders(struct lw_uses *uses, struct lw_handle *handle);
void lw_views_add_relatives(struct lw_uses *uses, struct lw_handle *handle, unsigned mode);

#endif
