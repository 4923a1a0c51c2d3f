/* The program's side of the server. One lock puts the calls of all its threads in a single order. */
#ifndef LANEWAY_FRONT_H
#define LANEWAY_FRONT_H

#include "runtime/server/server.h"

#include <starpu.h>

/* What is to happen when an operation ends. */
struct lw_ending {
    void (*callback)(void *);
    void *argument;
    bool frees_argument;
    struct starpu_task *task; /* the program's, to mark as finished */
    bool destroys_task;
    /* A thread waits for `ended`, and then frees the operation itself. Otherwise the front frees both. */
    bool awaited, ended;
};

void lw_front_open(const struct lw_site *site, struct lw_journal *journal);
/* Nothing may be under way. */
void lw_front_close(void);

/* NULL, with a sentence that names `call`, unless Laneway is running. */
const struct lw_cluster *lw_front_cluster(const char *call);
/* -EDEADLK on the thread that runs callbacks. */
int lw_front_may_block(const char *call);

/* For calls that return nothing: prints the error, and keeps it for the next wait. */
void lw_front_defer(int error);
int lw_front_take_deferred(void);

struct lw_operation *lw_operation_create(enum lw_operation_type type, size_t use_count, size_t extra_bytes);

void lw_front_lock(void);
void lw_front_unlock(void);

/* The rest need the lock, and those that wait let go of it meanwhile. */

/* A task gets its id and iteration here. */
void lw_front_hand_over(struct lw_operation *operation);
void lw_front_note(const struct lw_event *event);
void lw_front_mark(int64_t iteration);
int lw_front_unmark(void);

/* `wait` gives the reason and the object, and is recorded with the times; it may be NULL. */
void lw_front_await(const struct lw_ending *ending, struct lw_wait_event *wait);
void lw_front_await_all(void);
/* Holds the program back while it is too far ahead of the server. */
void lw_front_await_room(void);

#endif
