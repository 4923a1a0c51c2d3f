/* Keeps idle CPU lanes out of StarPU's busy loop. A lane that has a core to itself watches the counts of
 * ready tasks for a while; after that, or at once where cores are short, it sleeps until a task is ready for
 * it. */
#ifndef LANEWAY_CLIENT_EXECUTOR_IDLING_H
#define LANEWAY_CLIENT_EXECUTOR_IDLING_H

#include <stdbool.h>

/* Who hands a ready task to a lane. */
enum lw_idling_source {
    LW_IDLING_SCHEDULED, /* StarPU */
    LW_IDLING_LISTED,
    LW_IDLING_SOURCES
};

/* A lane that is idle in StarPU calls `start_carrier` when a listed task is ready for it. */
void lw_idling_start(bool own_cores, void (*start_carrier)(int worker));
void lw_idling_stop(void);

/* Changes the count of ready tasks that are pinned to `worker`, or with -1 of those that are not pinned. */
void lw_idling_count(enum lw_idling_source source, int worker, int change);
bool lw_idling_has_ready(enum lw_idling_source source, int worker);
/* Call when tasks have become ready. */
void lw_idling_wake(int lanes);

/* A lane calls these two. The first says that it has found a task. The second waits for a listed one, and is
 * false if the lane should return to StarPU instead. */
void lw_idling_note_work(void);
bool lw_idling_await_listed(int worker);

/* False for a lane that is merely between two tasks, since one that is still retiring a task needs its
 * core. */
bool lw_idling_is_asleep(int worker);

#endif
