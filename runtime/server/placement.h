/* Chooses where a task should finish first.
 *
 * The server runs far ahead of the lanes, so it plans on a timeline of its own, made of predicted times only.
 * Completions move that timeline's present forward and correct the costs, but their noise never enters it:
 * a regular graph keeps a regular placement. */
#ifndef LANEWAY_PLACEMENT_H
#define LANEWAY_PLACEMENT_H

#include "runtime/server/costs.h"
#include "runtime/server/operation.h"

/* One client's lanes of one kind. */
struct lw_pool {
    int index, node, lanes;
    enum lw_lane_kind kind;
    int64_t *free_at, earliest;
    /* Tasks dispatched to it and not yet done, and their predicted time. */
    int in_flight;
    int64_t backlog;
    /* Tasks that would go here if the window let them, and their predicted time. */
    struct lw_operation *aside;
    int64_t aside_time;
    bool to_refill;
    struct lw_pool *next;
};

struct lw_choice {
    struct lw_pool *pool;
    struct lw_cost cost;
    int64_t start;
};

struct lw_placement;

struct lw_placement *lw_placement_create(const struct lw_cluster *cluster);
void lw_placement_destroy(struct lw_placement *placement);
int lw_placement_pool_count(const struct lw_placement *placement);

/* Some pool must be eligible. A task that was set aside is ahead of the others set aside with it. */
struct lw_choice lw_placement_choose(struct lw_placement *placement, const struct lw_operation *task,
                                     int64_t now);
void lw_placement_commit(struct lw_operation *task, const struct lw_choice *choice);
void lw_placement_complete(struct lw_placement *placement, const struct lw_operation *task, int64_t duration,
                           int64_t now);

/* Whether the pool may be given another task on a mere guess of its time. */
bool lw_pool_takes_guess(const struct lw_pool *pool);

#endif
