#include "runtime/server/placement.h"

#include "runtime/support/time.h"
#include "tracing/support/error.h"

#include <sys/param.h>

/* A choice looks at the pools that hold the task's data and at this many others, taken in turn, so that it
 * costs the same in a cluster of any size. */
enum {
    HOLDERS_TRIED = 2,
    USES_TRIED = 8,
    POOLS_TRIED = 12
};

/* What StarPU and Laneway add to each task, and to each transfer. */
static const int64_t TASK_OVERHEAD[LW_KINDS] = {
    [LW_CPU] = 3 * LW_MICROSECOND, [LW_CUDA] = 8 * LW_MICROSECOND};
static const int64_t TRANSFER_OVERHEAD = 2 * LW_MICROSECOND;
static const struct lw_link DEVICE_LINK = {10 * LW_MICROSECOND, 20e9};

struct lw_placement {
    const struct lw_cluster *cluster;
    struct lw_pool *pools;
    struct lw_pool *(*of_node)[LW_KINDS];
    int pool_count, turn;
    int64_t present;
};

struct candidate {
    struct lw_choice choice;
    int64_t score;
};

struct search {
    const struct lw_operation *task;
    struct lw_cost_query query;
    unsigned kinds;
    /* The best pool that has staked all it may on guesses, and the best of the others. */
    struct candidate staked, open;
};

static void add_pool(struct lw_placement *placement, int node, enum lw_lane_kind kind)
{
    int lanes = placement->cluster->nodes[node].lanes[kind];
    if (!lanes)
        return;
    struct lw_pool *pool = placement->of_node[node][kind] = &placement->pools[placement->pool_count];
    *pool = (struct lw_pool){.index = placement->pool_count++, .node = node, .lanes = lanes, .kind = kind};
    pool->free_at = lw_allocate((size_t)lanes, sizeof *pool->free_at);
}

struct lw_placement *lw_placement_create(const struct lw_cluster *cluster)
{
    struct lw_placement *placement = lw_allocate(1, sizeof *placement);
    placement->cluster = cluster;
    placement->pools = lw_allocate((size_t)cluster->node_count * LW_KINDS, sizeof *placement->pools);
    placement->of_node = lw_allocate((size_t)cluster->node_count, sizeof *placement->of_node);
    for (int node = 0; node < cluster->node_count; node++) {
        add_pool(placement, node, LW_CUDA);
        add_pool(placement, node, LW_CPU);
    }
    return placement;
}

void lw_placement_destroy(struct lw_placement *placement)
{
    for (int i = 0; i < placement->pool_count; i++)
        free(placement->pools[i].free_at);
    free(placement->pools);
    free(placement->of_node);
    free(placement);
}

int lw_placement_pool_count(const struct lw_placement *placement)
{
    return placement->pool_count;
}

bool lw_pool_takes_guess(const struct lw_pool *pool)
{
    return pool->in_flight < pool->lanes * (pool->kind == LW_CUDA ? 2 : 1);
}

static double work_of(const struct lw_operation *task)
{
    if (task->task.flops >= 1)
        return task->task.flops;
    int64_t bytes = 1;
    for (size_t i = 0; i < task->use_count; i++)
        bytes += task->uses[i].datum->bytes;
    return (double)bytes;
}

static int64_t time_on(const struct lw_link *link, int64_t bytes)
{
    return (int64_t)((double)bytes * 1e9 / link->bytes_per_second);
}

/* When the task's inputs can be at the pool, and how long moving them keeps links and threads busy. */
struct inputs {
    int64_t ready, moving;
    bool uprooted; /* it writes a handle that another client wrote last */
};

static void add_input(const struct lw_placement *placement, const struct lw_datum *datum,
                      const struct lw_pool *pool, struct inputs *inputs)
{
    int origin = datum->copies.holders[0];
    int64_t ready = datum->ready_at;
    if (origin != pool->node) {
        const struct lw_link *link = lw_cluster_link(placement->cluster, origin, pool->node);
        int64_t moving = TRANSFER_OVERHEAD + time_on(link, datum->bytes);
        if (!lw_copies_held(&datum->copies, pool->node)) {
            ready = MAX(ready, placement->present);
            inputs->moving += moving;
        }
        ready += link->latency + moving;
    }
    int crossings = origin == pool->node ? datum->made_on != pool->kind
                                         : (datum->made_on == LW_CUDA) + (pool->kind == LW_CUDA);
    if (crossings)
        ready += crossings * (DEVICE_LINK.latency + time_on(&DEVICE_LINK, datum->bytes));
    inputs->ready = MAX(inputs->ready, ready);
}

static struct inputs inputs_at(const struct lw_placement *placement, const struct lw_operation *task,
                               const struct lw_pool *pool)
{
    struct inputs inputs = {0};
    for (size_t i = 0; i < task->use_count; i++) {
        const struct lw_use *use = &task->uses[i];
        const struct lw_copies *copies = &use->datum->copies;
        if (use->mode & LW_READ)
            add_input(placement, use->datum, pool, &inputs);
        if (use->mode & LW_WRITE && copies->count && copies->holders[0] != LW_SERVER_NODE)
            inputs.uprooted |= copies->holders[0] != pool->node;
    }
    return inputs;
}

/* The plan's time, unless the pool has fallen behind the plan by more than what its lanes are running. */
static int64_t free_at(const struct lw_placement *placement, const struct lw_pool *pool)
{
    int waiting = pool->in_flight - 2 * pool->lanes;
    int64_t behind = waiting > 0 ? pool->backlog / pool->in_flight * waiting / pool->lanes : 0;
    return MAX(pool->earliest, placement->present + behind);
}

static bool consider(const struct lw_placement *placement, struct search *search, struct lw_pool *pool)
{
    const struct lw_task *task = &search->task->task;
    if (!pool || !(search->kinds & 1U << pool->kind) ||
        task->codelet->verdicts[pool->node][pool->kind] != LW_ELIGIBLE)
        return false;
    if (pool == search->open.choice.pool)
        return true;
    search->query.pool = pool->index;
    search->query.kind = pool->kind;
    struct lw_cost cost = lw_costs_predict(task->codelet->costs, &search->query, !pool->in_flight);
    cost.time += TASK_OVERHEAD[pool->kind];

    struct inputs inputs = inputs_at(placement, search->task, pool);
    int64_t lane_free = free_at(placement, pool);
    int64_t aside = pool == task->pool ? 0 : pool->aside_time / pool->lanes;
    int64_t score = MAX(lane_free + aside, inputs.ready) + cost.time + inputs.moving;
    if (inputs.uprooted)
        score += cost.time / 4;

    struct candidate *best = cost.measured || lw_pool_takes_guess(pool) ? &search->open : &search->staked;
    if (!best->choice.pool || score < best->score)
        *best = (struct candidate){{pool, cost, MAX(lane_free, inputs.ready)}, score};
    return true;
}

/* No task waits for a guess to be confirmed if a measured pool would do. */
static struct lw_choice outcome(const struct search *search)
{
    const struct candidate *open = &search->open;
    const struct candidate *staked = &search->staked;
    if (open->choice.pool &&
        (!staked->choice.pool || open->choice.cost.measured || open->score < staked->score))
        return open->choice;
    return staked->choice;
}

static void consider_holders(const struct lw_placement *placement, struct search *search)
{
    for (size_t i = 0; i < search->task->use_count && i < USES_TRIED; i++) {
        const struct lw_copies *copies = &search->task->uses[i].datum->copies;
        for (int k = 0; k < copies->count && k < HOLDERS_TRIED; k++) {
            int node = copies->holders[k ? copies->count - k : 0];
            consider(placement, search, placement->of_node[node][LW_CUDA]);
            consider(placement, search, placement->of_node[node][LW_CPU]);
        }
    }
}

static void search_pools(struct lw_placement *placement, struct search *search)
{
    int count = placement->pool_count;
    if (count > POOLS_TRIED) {
        consider_holders(placement, search);
        placement->turn = (placement->turn + POOLS_TRIED / 2) % count;
    }
    int wanted = count > POOLS_TRIED ? POOLS_TRIED / 2 : count;
    for (int i = 0; i < count && wanted; i++)
        wanted -= consider(placement, search, &placement->pools[(placement->turn + i) % count]);
}

struct lw_choice lw_placement_choose(struct lw_placement *placement, const struct lw_operation *task,
                                     int64_t now)
{
    struct search search = {
        .task = task, .query = {.work = work_of(task), .now = now}, .kinds = task->task.kinds};
    int pinned = task->task.pinned;
    if (pinned >= 0) {
        int node = placement->cluster->lane_nodes[pinned];
        consider(placement, &search,
                 placement->of_node[node][lw_cluster_lane_kind(placement->cluster, pinned)]);
        return outcome(&search);
    }
    /* A task made for a GPU can take a core minutes, so a new codelet is tried on GPUs first. */
    const struct lw_codelet *codelet = task->task.codelet;
    if (search.kinds & codelet->definition.kinds & 1U << LW_CUDA &&
        !lw_costs_known(codelet->costs, LW_CUDA)) {
        search.kinds = 1U << LW_CUDA;
        search_pools(placement, &search);
        search.kinds = task->task.kinds;
    }
    if (!outcome(&search).pool)
        search_pools(placement, &search);
    return outcome(&search);
}

/* The lane that leaves the shortest gap before `start`, or else the first to be free. */
static int best_lane(const struct lw_pool *pool, int64_t start)
{
    int best = 0;
    for (int lane = 1; lane < pool->lanes; lane++) {
        int64_t time = pool->free_at[lane];
        int64_t best_time = pool->free_at[best];
        if (best_time > start ? time < best_time : time <= start && time > best_time)
            best = lane;
    }
    return best;
}

void lw_placement_commit(struct lw_operation *task, const struct lw_choice *choice)
{
    struct lw_pool *pool = choice->pool;
    int64_t finish = choice->start + choice->cost.time;
    pool->free_at[best_lane(pool, choice->start)] = finish;
    pool->earliest = finish;
    for (int lane = 0; lane < pool->lanes; lane++)
        pool->earliest = MIN(pool->earliest, pool->free_at[lane]);
    pool->in_flight++;
    pool->backlog += choice->cost.time;

    task->task.pool = pool;
    task->task.cost = choice->cost.time;
    task->task.finish = finish;
    for (size_t i = 0; i < task->use_count; i++)
        if (task->uses[i].mode & LW_WRITE) {
            task->uses[i].datum->ready_at = finish;
            task->uses[i].datum->made_on = pool->kind;
        }
}

void lw_placement_complete(struct lw_placement *placement, const struct lw_operation *task, int64_t duration,
                           int64_t now)
{
    struct lw_pool *pool = task->task.pool;
    pool->in_flight--;
    pool->backlog -= task->task.cost;
    placement->present = MAX(placement->present, task->task.finish);
    struct lw_cost_query query = {pool->index, pool->kind, work_of(task), now};
    lw_costs_record(task->task.codelet->costs, &query, duration);
}
