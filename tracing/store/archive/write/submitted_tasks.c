/* Tasks come and go nearly in the order of their ids. So the recent ones lie in a ring, which the processor's
 * cache follows far better than a hash table. Those that are still open when the ring comes round move to a
 * table. */
#include "tracing/store/archive/write/submitted_tasks.h"

#include "common/memory.h"

#include <stdlib.h>

enum {
    RING_SIZE = 1 << 15
};

struct lw_submitted_tasks {
    struct lw_table older;
    int64_t latest;
    struct lw_submitted_task ring[RING_SIZE]; /* the id is 0 in a free place */
};

struct lw_submitted_tasks *lw_submitted_tasks_new(void)
{
    return lw_allocate(1, sizeof(struct lw_submitted_tasks));
}

void lw_submitted_tasks_free(struct lw_submitted_tasks *tasks)
{
    lw_table_free(&tasks->older);
    free(tasks);
}

static struct lw_submitted_task *place_of(struct lw_submitted_tasks *tasks, int64_t id)
{
    return &tasks->ring[(uint64_t)id % RING_SIZE];
}

static void vacate(struct lw_submitted_tasks *tasks, struct lw_submitted_task *place)
{
    if (!place->id)
        return;
    *(struct lw_submitted_task *)lw_table_add(&tasks->older, place->id, sizeof *place) = *place;
    place->id = 0;
}

struct lw_submitted_task *lw_submitted_tasks_add(struct lw_submitted_tasks *tasks, int64_t id)
{
    struct lw_submitted_task *place = place_of(tasks, id);
    vacate(tasks, place);
    *place = (struct lw_submitted_task){.id = id};
    tasks->latest = id;
    return place;
}

struct lw_submitted_task *lw_submitted_tasks_find(struct lw_submitted_tasks *tasks, int64_t id)
{
    struct lw_submitted_task *place = place_of(tasks, id);
    return place->id == id ? place : lw_table_find(&tasks->older, id);
}

void lw_submitted_tasks_remove(struct lw_submitted_tasks *tasks, struct lw_submitted_task *task)
{
    if (task == place_of(tasks, task->id))
        task->id = 0;
    else
        lw_table_remove(&tasks->older, task);
}

const struct lw_table *lw_submitted_tasks_all(struct lw_submitted_tasks *tasks)
{
    for (int64_t id = tasks->latest + 1; id <= tasks->latest + RING_SIZE; id++)
        vacate(tasks, place_of(tasks, id));
    return &tasks->older;
}
