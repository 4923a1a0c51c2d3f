/* The order among the commands that bypass StarPU's own dependencies. An action is a task, one end of a
 * transfer, or a replica's passing from or to StarPU. It waits for the last action that wrote a replica that
 * it uses and, if it writes, for those that have read the replica since.
 *
 * The communication thread adds actions and later forgets them. Any thread may finish one, without a lock. */
#ifndef LANEWAY_CLIENT_EXECUTOR_ACTIONS_H
#define LANEWAY_CLIENT_EXECUTOR_ACTIONS_H

#include "common/queue.h"

#include <stdbool.h>
#include <stdint.h>

struct lw_action_edge {
    struct lw_action *successor;
    struct lw_action_edge *next;
};

struct lw_action {
    struct lw_queue_node node; /* for whoever has the action once it is ready */
    atomic_int waiting;
    struct lw_action_edge *_Atomic successors;
    /* What the communication thread does with it when it is ready, or NULL for a task. */
    void (*start)(struct lw_action *action);
    int64_t number, last_successor;
};

/* One action's access to one replica. It has room for the two edges that can come of that. */
struct lw_action_use {
    struct lw_action *action;
    struct lw_action_users *users; /* NULL once a later writer has taken its place */
    struct lw_action_edge from_writer, to_writer;
    struct lw_action_use *prev, *next;
};

/* The accesses to one replica for which a new action may have to wait. All zero at first. */
struct lw_action_users {
    struct lw_action_use *writer, *readers;
};

/* Add its uses next. The action then waits for one more thing, a call of lw_action_release. */
void lw_action_open(struct lw_action *action, void (*start)(struct lw_action *action));
void lw_action_add_use(struct lw_action *action, struct lw_action_use *use, struct lw_action_users *users,
                       bool writes);
/* Says whether the action has thereby become ready. */
bool lw_action_release(struct lw_action *action);

/* Returns the actions that have thereby become ready, as a list of their nodes. */
struct lw_queue_node *lw_action_finish(struct lw_action *action);

/* Call for each use of a finished action before it is freed. No later action waits for a forgotten use. */
void lw_action_forget_use(struct lw_action_use *use);

#endif
