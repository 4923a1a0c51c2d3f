#include "runtime/client/executor/ready_list.h"

#include "common/heap.h"
#include "runtime/client/executor/idling.h"

#include <pthread.h>
#include <utlist.h>

static struct {
    struct lw_wakeup *wakeup;
    _Alignas(64) struct lw_queue others;
    /* It is held so briefly that a thread had better spin for it than sleep. */
    _Alignas(64) pthread_mutex_t lock;
    /* First the tasks that are not pinned, then those of each worker. */
    struct lw_heap tasks[1 + STARPU_NMAXWORKERS];
} ready = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};

void lw_ready_list_start(struct lw_wakeup *wakeup)
{
    ready.wakeup = wakeup;
}

void lw_ready_list_stop(void)
{
    for (int i = 0; i <= STARPU_NMAXWORKERS; i++)
        free(ready.tasks[i].items.at);
    memset(ready.tasks, 0, sizeof ready.tasks);
}

/* Returns the tasks among the actions. The others go first, since another client may be waiting for a send.
 */
static struct lw_queue_node *pass_on_others(struct lw_queue_node *actions)
{
    struct lw_queue_node *tasks = NULL;
    bool has_others = false;
    for (struct lw_queue_node *node = actions, *next; node; node = next) {
        next = node->next;
        if (((struct lw_action *)node)->start) {
            lw_queue_push(&ready.others, node);
            has_others = true;
        } else {
            LL_PREPEND(tasks, node);
        }
    }
    if (has_others)
        lw_wakeup_signal(ready.wakeup, 1);
    return tasks;
}

/* How the tasks in the list changed while the lock was held. Idle lanes watch the count of those that are not
 * pinned, so they hear only of the net change. */
struct change {
    int unpinned;
    bool has_pinned;
};

static struct change push(struct lw_queue_node *tasks, int64_t now)
{
    struct change change = {0};
    for (struct lw_queue_node *node = tasks; node; node = node->next) {
        struct lw_client_task *task = (struct lw_client_task *)node;
        task->done.ready = STARPU_MAX(now, task->done.queued);
        lw_heap_push(&ready.tasks[1 + task->pinned],
                     (struct lw_heap_item){-(int64_t)task->priority, task->action.number, .pointer = task});
        if (task->pinned < 0) {
            change.unpinned++;
        } else {
            lw_idling_count(LW_IDLING_LISTED, task->pinned, 1);
            change.has_pinned = true;
        }
    }
    return change;
}

static struct lw_client_task *pop(int worker, unsigned most_buffers, struct change *change)
{
    struct lw_heap *heap = &ready.tasks[0];
    struct lw_heap *own = &ready.tasks[1 + worker];
    if (own->items.count && (!heap->items.count || lw_heap_precedes(own->items.at, heap->items.at)))
        heap = own;
    struct lw_client_task *task = heap->items.count ? heap->items.at->pointer : NULL;
    if (!task || task->buffer_count > most_buffers)
        return NULL;
    lw_heap_pop(heap);
    if (heap == own)
        lw_idling_count(LW_IDLING_LISTED, worker, -1);
    else
        change->unpinned--;
    return task;
}

static void unlock(struct change change)
{
    if (change.unpinned)
        lw_idling_count(LW_IDLING_LISTED, -1, change.unpinned);
    pthread_mutex_unlock(&ready.lock);
    if (change.has_pinned || change.unpinned > 0)
        lw_idling_wake(change.has_pinned ? INT_MAX : change.unpinned);
}

void lw_ready_list_add(struct lw_queue_node *actions, int64_t now)
{
    struct lw_queue_node *tasks = pass_on_others(actions);
    if (!tasks)
        return;
    pthread_mutex_lock(&ready.lock);
    unlock(push(tasks, now));
}

struct lw_client_task *lw_ready_list_exchange(struct lw_queue_node *actions, int64_t now, int worker,
                                              unsigned most_buffers)
{
    struct lw_queue_node *tasks = pass_on_others(actions);
    if (!tasks && !lw_idling_has_ready(LW_IDLING_LISTED, worker))
        return NULL;
    pthread_mutex_lock(&ready.lock);
    struct change change = push(tasks, now);
    struct lw_client_task *task = pop(worker, most_buffers, &change);
    unlock(change);
    return task;
}

bool lw_ready_list_start_others(void)
{
    struct lw_queue_node *actions = lw_queue_take_all(&ready.others);
    for (struct lw_queue_node *node = actions, *next; node; node = next) {
        next = node->next;
        struct lw_action *action = (struct lw_action *)node;
        action->start(action);
    }
    return actions != NULL;
}
