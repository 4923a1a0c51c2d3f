#include "runtime/server/engine/window.h"

#include "common/memory.h"
#include "common/time.h"

#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

enum {
    TASKS_PER_LANE = 128,
    /* One server can feed many lanes only with long tasks, and then a deep window just fills its cache. */
    TASKS_IN_ALL = 2048,
    /* Matching a message slows down with the number of posted receives. */
    TRANSFERS_PER_CLIENT = 256,
    /* However long they are, a lane gets this many tasks, so that inputs arrive while it works. */
    LONG_TASKS_PER_LANE = 4,
    /* And so does a chain of tasks that write one handle get this many. */
    LONG_TASKS_PER_CHAIN = 2
};

static const int64_t BYTES_PER_CLIENT = INT64_C(1) << 30;
/* Arguments get this part of that. The server and the client each keep a copy of them. */
static const int64_t ARGUMENT_PARTS = 4;
static const int64_t UNCONSUMED_BYTES_PER_CLIENT = INT64_C(64) << 20;
/* A lane is given no more than this much predicted work, since a placement cannot be undone. */
static const int64_t HORIZON = 20 * LW_MILLISECOND;

void lw_window_create(struct lw_window *window, const struct lw_cluster *cluster, int64_t task_limit)
{
    int64_t clients = cluster->node_count - 1;
    int64_t lanes = cluster->lane_count;
    struct lw_topology topology = lw_placing_topology(cluster);
    *window = (struct lw_window){
        .placement = lw_placement_create(&topology),
        .task_limit = task_limit
                          ? task_limit
                          : MAX(MIN(TASKS_PER_LANE * lanes, TASKS_IN_ALL), LONG_TASKS_PER_LANE * lanes),
        .transfer_limit = TRANSFERS_PER_CLIENT * clients,
        .byte_limit = BYTES_PER_CLIENT * clients,
        .lane_count = cluster->lane_count,
        .producers = {UNCONSUMED_BYTES_PER_CLIENT * clients, .least_consumers = (size_t)lanes},
        .has_several_clients = clients > 1,
    };
    window->hungry_pools = lw_placement_pool_count(window->placement);
    window->asides = lw_allocate((size_t)window->hungry_pools, sizeof *window->asides);
}

void lw_window_destroy(struct lw_window *window)
{
    for (int pool = 0; pool < lw_placement_pool_count(window->placement); pool++)
        free(window->asides[pool].tasks.items.at);
    free(window->asides);
    free(window->placing.uses.at);
    lw_placement_destroy(window->placement);
    lw_table_free(&window->parked);
    lw_producers_destroy(&window->producers);
}

static bool is_open(const struct lw_window *window)
{
    return window->tasks < window->task_limit && window->transfers < window->transfer_limit &&
           window->argument_bytes < window->byte_limit / ARGUMENT_PARTS;
}

static bool has_room(const struct lw_window *window, const struct lw_choice *choice)
{
    const struct lw_pool *pool = choice->pool;
    if (choice->awaits_plan ||
        (int64_t)pool->in_flight * window->lane_count >= window->task_limit * pool->lanes)
        return false;
    if (!choice->cost.measured)
        return lw_pool_takes_guess(pool);
    return pool->in_flight < LONG_TASKS_PER_LANE * pool->lanes || pool->queued_time < HORIZON * pool->lanes;
}

/* `aside` is where the task waits, if it has been set aside. */
static struct lw_choice choose(struct lw_window *window, const struct lw_operation *task,
                               const struct lw_aside *aside, bool offered, int64_t now)
{
    struct lw_placed_task *placed = lw_placing_show(&window->placing, task);
    placed->aside = aside ? aside->pool : NULL;
    placed->offered = offered;
    return lw_placement_choose(window->placement, placed, now);
}

/* The choice must be the last that was made. Returns NULL if the task is held back after all, which it never
 * is while nothing is in flight. */
static struct lw_operation *let_through(struct lw_window *window, struct lw_operation *task,
                                        const struct lw_choice *choice)
{
    if (window->tasks && lw_producers_hold(&window->producers, task))
        return NULL;
    lw_producers_note(&window->producers, task);
    window->argument_bytes += (int64_t)task->task.run.argument_size;
    task->task.booking = lw_placement_book(window->placement, &window->placing.task, choice);
    window->tasks++;
    window->queued_time += choice->cost.time;
    window->hungry_pools -= choice->pool->in_flight == choice->pool->lanes;
    return task;
}

static void set_aside(struct lw_window *window, struct lw_heap_item place, const struct lw_choice *choice)
{
    struct lw_aside *aside = &window->asides[choice->pool->index];
    aside->pool = choice->pool;
    aside->on_guess |= !choice->cost.measured && !choice->is_home;
    ((struct lw_operation *)place.pointer)->task.booking.cost = choice->cost.time;
    lw_placement_add_aside(window->placement, aside->pool, choice->cost.time);
    if (!aside->tasks.items.count)
        DL_APPEND(window->with_tasks, aside);
    lw_heap_push(&aside->tasks, place);
    window->aside++;
}

/* Takes the most urgent task, or else the last of the heap, which is among the least urgent. */
static struct lw_operation *take_back(struct lw_window *window, struct lw_aside *aside, bool last)
{
    struct lw_heap *tasks = &aside->tasks;
    struct lw_operation *task =
        last ? tasks->items.at[--tasks->items.count].pointer : lw_heap_pop(tasks).pointer;
    lw_placement_add_aside(window->placement, aside->pool, -task->task.booking.cost);
    if (tasks->items.count)
        lw_operation_prefetch(tasks->items.at->pointer);
    else
        DL_DELETE(window->with_tasks, aside);
    window->aside--;
    return task;
}

/* Returns to the order all that is set aside for a pool. This is for tasks that were set aside on a guess,
 * since a first measurement can overturn a guess by any factor. */
static void readmit(struct lw_window *window, struct lw_order *order, struct lw_aside *aside)
{
    while (aside->tasks.items.count)
        lw_order_readmit(order, take_back(window, aside, true));
    aside->on_guess = false;
}

void lw_window_reconsider(struct lw_window *window, struct lw_order *order)
{
    lw_order_sort_again(order);
    while (window->with_tasks)
        readmit(window, order, window->with_tasks);
}

void lw_window_announce(struct lw_window *window, struct lw_operation *task, int64_t now)
{
    task->task.number = lw_placement_submit(window->placement, lw_placing_show(&window->placing, task), now);
}

/* The handle of a chain that the task would lengthen, and that has a lane's share of the window already, or
 * NULL. Only one lane at a time can work on a chain, so the pool's other lanes would stand idle. */
static const struct lw_datum *long_chain(const struct lw_operation *task, const struct lw_choice *choice)
{
    if (choice->pool->lanes == 1 || choice->pool->queued_time < HORIZON)
        return NULL;
    for (const struct lw_use *use = task->uses; use < task->uses + task->use_count; use++) {
        int writers = use->datum->activity.running_writers;
        if (!(use->mode & LW_WRITE) || writers < LONG_TASKS_PER_CHAIN ||
            writers * choice->cost.time < HORIZON)
            continue;
        return use->datum;
    }
    return NULL;
}

static int running_readers(const struct lw_datum *datum)
{
    return datum->activity.running - datum->activity.running_writers;
}

/* A handle that the task would overwrite before an earlier task is done with it, or NULL. To read a handle is
 * to wait for its writers, wherever they run. */
static const struct lw_datum *overwritten_early(const struct lw_operation *task)
{
    for (const struct lw_use *use = task->uses; use < task->uses + task->use_count; use++)
        if (use->mode & LW_WRITE &&
            (use->mode & LW_READ ? running_readers(use->datum) : use->datum->activity.running))
            return use->datum;
    return NULL;
}

/* Says whether the task had to be parked. */
static bool park(struct lw_window *window, struct lw_operation *task, const struct lw_choice *choice)
{
    const struct lw_datum *obstacle = long_chain(task, choice);
    if (!obstacle && window->has_seen_pointer && window->has_several_clients)
        obstacle = overwritten_early(task);
    if (!obstacle)
        return false;
    struct lw_operation **parked = lw_table_find(&window->parked, obstacle->facts.id);
    if (!parked)
        parked = lw_table_add(&window->parked, obstacle->facts.id, sizeof(struct lw_operation *));
    DL_APPEND(*parked, task);
    return true;
}

/* Each writer that ends lets one task go on. The last writer lets all, and so does the last reader. */
static void unpark(struct lw_window *window, struct lw_order *order, const struct lw_use *use)
{
    const struct lw_datum *datum = use->datum;
    bool is_writer = use->mode & LW_WRITE;
    bool is_last = (is_writer ? datum->activity.running_writers : running_readers(datum)) == 1;
    struct lw_operation **parked = lw_table_find(&window->parked, datum->facts.id);
    if (!parked || !(is_writer || is_last))
        return;
    do {
        struct lw_operation *task = *parked;
        DL_DELETE(*parked, task);
        lw_order_readmit(order, task);
    } while (*parked && is_last);
    if (!*parked)
        lw_table_remove(&window->parked, (void *)parked);
}

/* What was set aside is placed afresh, since costs and loads have moved on. */
static struct lw_operation *next_from_aside(struct lw_window *window, struct lw_aside *aside, int64_t now)
{
    while (aside->tasks.items.count) {
        struct lw_choice choice = choose(window, aside->tasks.items.at->pointer, aside, false, now);
        bool room = has_room(window, &choice);
        if (!room && choice.pool == aside->pool)
            break;
        struct lw_heap_item place = *aside->tasks.items.at;
        struct lw_operation *task = take_back(window, aside, false);
        if (!room)
            set_aside(window, place, &choice);
        else if (let_through(window, task, &choice))
            return task;
    }
    return NULL;
}

/* Serves the pools that have ended a task, but stops for an admitted task that is more urgent than theirs. */
static struct lw_operation *refill(struct lw_window *window, struct lw_order *order, bool yields, int64_t now)
{
    for (struct lw_aside *aside; (aside = window->to_refill);) {
        if (aside->on_guess)
            readmit(window, order, aside);
        if (yields && aside->tasks.items.count && order->tasks.items.count &&
            lw_heap_precedes(order->tasks.items.at, aside->tasks.items.at))
            break;
        struct lw_operation *task = next_from_aside(window, aside, now);
        if (task)
            return task;
        aside->to_refill = false;
        window->to_refill = aside->next_to_refill;
    }
    return NULL;
}

/* Offers one of the last tasks that a pool has set aside to the others. Pools take turns to be asked. */
static struct lw_operation *share_out(struct lw_window *window, int64_t now)
{
    struct lw_aside *aside = window->with_tasks;
    if (!aside || !window->hungry_pools)
        return NULL;
    const struct lw_operation *task = aside->tasks.items.at[aside->tasks.items.count - 1].pointer;
    struct lw_choice choice = choose(window, task, aside, true, now);
    if (has_room(window, &choice) && (!choice.is_home || choice.pool != aside->pool))
        return let_through(window, take_back(window, aside, true), &choice);
    DL_DELETE(window->with_tasks, aside);
    DL_APPEND(window->with_tasks, aside);
    return NULL;
}

static bool overtakes(const struct lw_window *window, struct lw_heap_item place,
                      const struct lw_choice *choice)
{
    const struct lw_heap *waiting = &window->asides[choice->pool->index].tasks;
    return choice->is_home && waiting->items.count && lw_heap_precedes(waiting->items.at, &place);
}

/* Whether a task without room keeps those behind it waiting. To wait for a measurement that is about to come
 * keeps the first steps of a graph regular. */
static bool stays_first(const struct lw_window *window, const struct lw_choice *choice, int64_t now)
{
    if (choice->is_home)
        return false;
    return !window->hungry_pools ||
           (!choice->cost.measured && !lw_pool_guess_is_overdue(choice->pool, choice->cost.time, now));
}

struct lw_operation *lw_window_next(struct lw_window *window, struct lw_order *order, int64_t now)
{
    if (!is_open(window))
        return NULL;
    if (window->producers.held.items.count)
        lw_producers_release(&window->producers, order, !window->tasks);
    struct lw_operation *task;
    while (!(task = refill(window, order, true, now)) && lw_order_first_task(order)) {
        struct lw_heap_item place = *order->tasks.items.at;
        task = place.pointer;
        struct lw_choice choice = choose(window, task, NULL, false, now);
        if (park(window, task, &choice)) {
            lw_order_remove_first_task(order);
            continue;
        }
        bool room = has_room(window, &choice) && !overtakes(window, place, &choice);
        if (!room && stays_first(window, &choice, now)) {
            task = refill(window, order, false, now);
            break;
        }
        lw_order_remove_first_task(order);
        if (!room)
            set_aside(window, place, &choice);
        else if (let_through(window, task, &choice))
            return task;
    }
    return task ? task : share_out(window, now);
}

void lw_window_complete(struct lw_window *window, struct lw_order *order, const struct lw_operation *task,
                        int64_t duration, int64_t now)
{
    const struct lw_booking *booking = &task->task.booking;
    window->tasks--;
    window->argument_bytes -= (int64_t)task->task.run.argument_size;
    window->queued_time -= booking->cost;
    window->hungry_pools += booking->pool->in_flight == booking->pool->lanes;
    lw_placement_complete(window->placement, lw_placing_show(&window->placing, task), booking, duration, now);
    for (size_t i = 0; window->parked.entries && i < task->use_count; i++)
        unpark(window, order, &task->uses[i]);
    struct lw_aside *aside = &window->asides[booking->pool->index];
    if (aside->tasks.items.count && !aside->to_refill) {
        lw_operation_prefetch(aside->tasks.items.at->pointer);
        aside->to_refill = true;
        LL_PREPEND2(window->to_refill, aside, next_to_refill);
    }
}

int64_t lw_window_slack(const struct lw_window *window)
{
    bool plenty = !window->hungry_pools && window->tasks >= 2 * window->lane_count;
    return plenty ? window->queued_time / window->lane_count / 8 : 0;
}
