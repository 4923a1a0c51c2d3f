/* The end of handles and of plans. All under the front's lock. */
#ifndef LANEWAY_REMOVAL_H
#define LANEWAY_REMOVAL_H

#include "runtime/api/handles.h"

/* Removes the handle and its parts once their tasks have ended, and keeps no value. Unless it is NULL,
 * `countdown` counts those that are not yet gone. */
void lw_removal_start(struct lw_handle *handle, int *countdown);
/* The same for the parts of one plan. */
void lw_removal_drop_plan(struct lw_plan *plan, int *countdown);
/* Drops the handle's retired plans that hold nothing of value. */
void lw_removal_sweep(struct lw_handle *handle);

/* Waits until tasks that name the handle or a part of it are all in order. */
void lw_removal_await_deferred(struct lw_handle *handle);
void lw_removal_await(const int *countdown);
/* Counts a deferred task in or out. */
void lw_removal_count_deferred(struct lw_handle *handle, int change);

/* For handles that the program lost or left: these warn of holds and of values that never came back. */
void lw_removal_abandon(struct lw_handle *handle);
void lw_removal_release_all(void);
void lw_removal_abandon_all(void);

#endif
