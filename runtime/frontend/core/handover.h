/* Passes operations to the server's thread. They take effect in the order of these calls. */
#ifndef LANEWAY_FRONTEND_HANDOVER_H
#define LANEWAY_FRONTEND_HANDOVER_H

#include "runtime/frontend/core/context.h"
#include "runtime/frontend/core/operations.h"

/* What is to happen when an operation ends. An operation without one is just freed. */
struct lw_completion {
    /* Runs on the callback thread, without the lock. It may free the completion, but not the operation. */
    void (*conclude)(struct lw_completion *completion, struct lw_operation *operation);
    /* Without `conclude`, a thread waits for this to be set, and then frees the operation itself. */
    bool ended;
};

/* These add an event to the trace, if there is one, and need no lock. They are for events that are no calls
 * of the program's. */
void lw_record_event(const struct lw_frontend *frontend, const struct lw_event *event);
void lw_record_texts(const struct lw_frontend *frontend, const struct lw_event *event, const char *first,
                     const char *second);

/* The rest need the lock. */

/* A task gets its id here. */
void lw_hand_over(struct lw_frontend *frontend, struct lw_operation *operation);
/* For an operation that only clears the way for the next: laneway_task_wait_for_all does not wait for it. */
void lw_hand_over_uncounted(struct lw_frontend *frontend, struct lw_operation *operation);
/* Adds the event of one of the program's calls to the trace. */
void lw_hand_over_event(struct lw_frontend *frontend, const struct lw_event *event);

/* The calling thread's number in the trace. */
int lw_thread_number(struct lw_frontend *frontend);

#endif
