/* Carries events, in their order, to a function on a thread of its own. So reading a journal and translating
 * it take only as long as the slower of the two. */
#ifndef LANEWAY_TRACING_STORE_ARCHIVE_WRITE_CONVEYOR_H
#define LANEWAY_TRACING_STORE_ARCHIVE_WRITE_CONVEYOR_H

#include "tracing/events/events.h"

struct lw_conveyor;

/* If no thread can be started, `receive` runs on the caller's. */
struct lw_conveyor *lw_conveyor_start(void (*receive)(void *context, const struct lw_event *event),
                                      void *context);
/* Takes a copy, and waits if the receiver is far behind. */
void lw_conveyor_add(struct lw_conveyor *conveyor, const struct lw_event *event);
/* Returns once all events have been received, and frees the conveyor. */
void lw_conveyor_finish(struct lw_conveyor *conveyor);

#endif
