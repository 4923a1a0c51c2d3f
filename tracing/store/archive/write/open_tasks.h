/* What a conversion remembers of each task from its SUBMIT until its DONE. */
#ifndef LANEWAY_TRACING_STORE_ARCHIVE_WRITE_OPEN_TASKS_H
#define LANEWAY_TRACING_STORE_ARCHIVE_WRITE_OPEN_TASKS_H

#include "tracing/store/archive/write/steps.h"

struct lw_open_task {
    int64_t id;
    OTF2_RegionRef region;
    struct lw_step_origin origin;
    const struct lw_lane_locations *lane; /* once a heartbeat has found it running */
    int64_t start;
};

struct lw_open_tasks;

struct lw_open_tasks *lw_open_tasks_new(void);
void lw_open_tasks_free(struct lw_open_tasks *tasks);

/* The task is cleared but for its id, which is above 0. Pointers to tasks last until the next one is added.
 */
struct lw_open_task *lw_open_tasks_add(struct lw_open_tasks *tasks, int64_t id);
struct lw_open_task *lw_open_tasks_find(struct lw_open_tasks *tasks, int64_t id);
void lw_open_tasks_remove(struct lw_open_tasks *tasks, struct lw_open_task *task);

/* All of them, until the next one is added. */
const struct lw_table *lw_open_tasks_all(struct lw_open_tasks *tasks);

#endif
