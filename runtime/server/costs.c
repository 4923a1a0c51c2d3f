#include "runtime/server/costs.h"

#include "runtime/support/time.h"
#include "tracing/support/error.h"

#include <sys/param.h>
#include <uthash.h>

enum {
    SAMPLES = 5
};

/* Before anything is measured, only the ratio of times matters. */
static const double UNKNOWN_TIME = 1e6;
/* Of a short CUDA task's time, this much is the launch. The rest may take a core this many times longer. */
static const double LAUNCH_TIME = 8e3;
static const double CPU_SLOWDOWN = 500;
/* Trying a lane that may be too slow must cost less than one part in this many of the time spent. */
static const double PATIENCE = 50;
static const int64_t SHORTEST_MEMORY = 50 * LW_MILLISECOND;

/* Nanoseconds per unit of work. The lower median of the last few shrugs off outliers. */
struct estimate {
    float samples[SAMPLES], rate;
    int count, next;
    int64_t updated;
};

struct size_class {
    int size;
    UT_hash_handle hh;
    struct estimate pools[];
};

struct lw_costs {
    int pool_count;
    struct size_class *classes, *last_class;
    struct estimate kinds[LW_KINDS];
    double spent;
    struct estimate pools[];
};

struct lw_costs *lw_costs_create(int pool_count)
{
    struct lw_costs *costs = lw_allocate(1, sizeof *costs + (size_t)pool_count * sizeof(struct estimate));
    costs->pool_count = pool_count;
    return costs;
}

void lw_costs_destroy(struct lw_costs *costs)
{
    struct size_class *class = costs->classes;
    HASH_CLEAR(hh, costs->classes);
    for (struct size_class *next; class; class = next) {
        next = class->hh.next;
        free(class);
    }
    free(costs);
}

/* A double's exponent and first two binary digits: four classes to an octave. */
static struct size_class *class_of(struct lw_costs *costs, double work)
{
    uint64_t bits;
    memcpy(&bits, &work, sizeof bits);
    int size = (int)(bits >> 50);
    struct size_class *class = costs->last_class;
    if (class && class->size == size)
        return class;
    HASH_FIND_INT(costs->classes, &size, class);
    if (!class) {
        class = lw_allocate(1, sizeof *class + (size_t)costs->pool_count * sizeof(struct estimate));
        class->size = size;
        HASH_ADD_INT(costs->classes, size, class);
    }
    return costs->last_class = class;
}

static bool is_stale(const struct estimate *estimate, const struct lw_cost_query *query)
{
    int64_t age = query->now - estimate->updated;
    return age > SHORTEST_MEMORY && (double)age > PATIENCE * estimate->rate * query->work;
}

static void add_sample(struct estimate *estimate, const struct lw_cost_query *query, float rate)
{
    /* After a long gap one old sample is enough to outvote an outlier, and more would outvote the truth. */
    if (estimate->count > 1 && is_stale(estimate, query)) {
        estimate->samples[0] = estimate->rate;
        estimate->count = estimate->next = 1;
    }
    estimate->samples[estimate->next] = rate;
    estimate->next = (estimate->next + 1) % SAMPLES;
    estimate->count = MIN(estimate->count + 1, SAMPLES);
    estimate->updated = query->now;

    float sorted[SAMPLES] = {0};
    for (int i = 0; i < estimate->count; i++) {
        int at = i;
        for (; at && sorted[at - 1] > estimate->samples[i]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = estimate->samples[i];
    }
    estimate->rate = sorted[(estimate->count - 1) / 2];
}

void lw_costs_record(struct lw_costs *costs, const struct lw_cost_query *query, int64_t duration)
{
    float rate = (float)((double)duration / query->work);
    add_sample(&class_of(costs, query->work)->pools[query->pool], query, rate);
    add_sample(&costs->pools[query->pool], query, rate);
    add_sample(&costs->kinds[query->kind], query, rate);
    costs->spent += (double)duration;
}

/* What the pools of this kind suggest, or failing that those of the other. */
static double guess(const struct lw_costs *costs, const struct lw_cost_query *query)
{
    if (costs->kinds[query->kind].count)
        return costs->kinds[query->kind].rate * query->work;
    const struct estimate *other = &costs->kinds[query->kind == LW_CPU ? LW_CUDA : LW_CPU];
    if (!other->count)
        return UNKNOWN_TIME;
    double time = other->rate * query->work;
    if (query->kind == LW_CUDA)
        return time;
    double worst = time + MAX(time - LAUNCH_TIME, 0) * CPU_SLOWDOWN;
    return costs->spent > PATIENCE * worst ? time : worst;
}

static struct lw_cost cost_of(double time, bool measured)
{
    /* Extrapolating from a tiny task can give any figure; sums of these must not overflow. */
    const double longest = 1e14;
    return (struct lw_cost){(int64_t)MIN(time, longest), measured};
}

struct lw_cost lw_costs_predict(struct lw_costs *costs, const struct lw_cost_query *query, bool idle)
{
    const struct estimate *estimate = &class_of(costs, query->work)->pools[query->pool];
    if (!estimate->count)
        estimate = &costs->pools[query->pool];
    if (!estimate->count)
        return cost_of(guess(costs, query), false);

    double time = estimate->rate * query->work;
    if (costs->pools[query->pool].count > 1 && !(idle && is_stale(estimate, query)))
        return cost_of(time, true);
    double hope = guess(costs, query);
    return time > 2 * hope ? cost_of(hope, false) : cost_of(time, true);
}

bool lw_costs_known(const struct lw_costs *costs, enum lw_lane_kind kind)
{
    return costs->kinds[kind].count > 0;
}
