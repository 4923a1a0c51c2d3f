/* What a conversion remembers of each task from its SUBMIT until its DONE. */
#ifndef LANEWAY_TRACING_STORE_ARCHIVE_WRITE_SUBMITTED_TASKS_H
#define LANEWAY_TRACING_STORE_ARCHIVE_WRITE_SUBMITTED_TASKS_H

#include "tracing/store/archive/write/steps.h"

struct lw_submitted_task {
    int64_t id;
    OTF2_RegionRef region;
    struct lw_step_origin origin;
    const struct lw_lane_locations *lane; /* once a heartbeat has found it running */
    int64_t start;
};

struct lw_submitted_tasks;

struct lw_submitted_tasks *lw_submitted_tasks_new(void);
void lw_submitted_tasks_free(struct lw_submitted_tasks *tasks);

/* The task is cleared but for its id, which is above 0. Pointers to tasks last until the next one is added.
 */
struct lw_submitted_task *lw_submitted_tasks_add(struct lw_submitted_tasks *tasks, int64_t id);
struct lw_submitted_task *lw_submitted_tasks_find(struct lw_submitted_tasks *tasks, int64_t id);
void lw_submitted_tasks_remove(struct lw_submitted_tasks *tasks, struct lw_submitted_task *task);

/* All of them, until the next one is added. */
const struct lw_table *lw_submitted_tasks_all(struct lw_submitted_tasks *tasks);

#endif
