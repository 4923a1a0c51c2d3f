/* The program's own access to handles. */
#ifndef LANEWAY_DATA_H
#define LANEWAY_DATA_H

#include "runtime/api/handles.h"

/* These need the front's lock. */

/* Waits until the handle's value, if it has one, is in the program's memory. */
void lw_data_bring_home(struct lw_handle *handle);

/* Calls `function`, unless it is NULL, once the tasks that write the handle so far have ended. */
void lw_data_call_when_written(struct lw_handle *handle, void (*function)(void *), void *argument);

#endif
