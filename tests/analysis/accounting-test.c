/* The accounting against streams whose answers are worked out by hand. */
#include "tests/analysis/synthetic.h"
#include "tracing/analysis/accounting/accounting.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    US = LW_MICROSECOND,
    MS = LW_MILLISECOND,
    MOST_LANES = 16
};

struct result {
    struct lw_accounting *accounting;
    struct lw_breakdown path, lanes;
    int64_t makespan, reached[MOST_LANES];
};

static void check_span(void *context, const struct lw_span *span)
{
    struct result *result = context;
    assert_int_equal(span->start, result->reached[span->lane]);
    assert_true(span->end > span->start);
    result->reached[span->lane] = span->end;
}

static void add_to_path(void *context, const struct lw_span *span)
{
    ((struct result *)context)->path.time[span->cause] += span->end - span->start;
}

static void feed(void *context, const struct lw_event *event, int64_t time)
{
    (void)time;
    lw_accounting_feed(((struct result *)context)->accounting, event);
}

static void begin(struct result *result)
{
    *result = (struct result){.accounting = lw_accounting_new(check_span, result)};
    lw_accounting_keep_path(result->accounting);
}

/* Also checks that both breakdowns have their sums. */
static void finish(struct result *result)
{
    lw_accounting_finish(result->accounting);
    const struct lw_roster *roster = lw_accounting_roster(result->accounting);
    result->makespan = roster->now;
    result->lanes = lw_accounting_total(result->accounting, 0);
    lw_accounting_walk_path(result->accounting, add_to_path, result);
    assert_int_equal(lw_breakdown_total(&result->path), result->makespan);
    assert_int_equal(lw_breakdown_total(&result->lanes), roster->lane_count * result->makespan);
    lw_accounting_free(result->accounting);
}

static struct result account(struct synthetic settings)
{
    struct result result;
    begin(&result);
    synthetic_run(&settings, feed, &result);
    finish(&result);
    return result;
}

/* 100 tasks that alternate between two clients. With a barrier of 1 the program waits for each. */
static struct synthetic chain(int64_t barrier)
{
    struct synthetic settings = synthetic_defaults();
    settings.shape = SYNTHETIC_CHAIN;
    settings.tasks = 100;
    settings.lanes = settings.gpus = 1;
    settings.barrier = barrier;
    return settings;
}

static void assert_breakdown(const struct lw_breakdown *found, struct lw_breakdown expected)
{
    for (int cause = 0; cause < LW_CAUSES; cause++)
        if (found->time[cause] != expected.time[cause])
            fail_msg("%s is %ld, not %ld", lw_cause_name(cause), found->time[cause], expected.time[cause]);
}

static void a_synchronous_chain_pays_every_stage(void **state)
{
    (void)state;
    struct result result = account(chain(1));
    assert_breakdown(&result.path, (struct lw_breakdown){{[LW_COMPUTE] = 100 * MS,
                                                          [LW_STARTUP] = 51 * MS,
                                                          [LW_APPLICATION] = 100 * US,
                                                          [LW_DISPATCH] = 100 * 11 * US + 10 * US,
                                                          [LW_RUNTIME] = 100 * 5 * US,
                                                          [LW_COMPLETION] = 100 * 20 * US,
                                                          [LW_NETWORK] = 101 * 10 * US}});
    assert_int_equal(result.lanes.time[LW_COMPUTE], 100 * MS);
    assert_int_equal(result.lanes.time[LW_STARTUP], 2 * 51 * MS);
}

static void dispatching_ahead_hides_all_but_the_first_command(void **state)
{
    (void)state;
    struct result result = account(chain(0));
    assert_breakdown(&result.path, (struct lw_breakdown){{[LW_COMPUTE] = 100 * MS,
                                                          [LW_STARTUP] = 51 * MS,
                                                          [LW_APPLICATION] = US,
                                                          [LW_DISPATCH] = 11 * US + 10 * US,
                                                          [LW_RUNTIME] = 100 * 5 * US,
                                                          [LW_COMPLETION] = 20 * US,
                                                          [LW_NETWORK] = 101 * 10 * US}});
    /* Every kernel but the last keeps the other lane waiting. */
    assert_int_equal(result.lanes.time[LW_DEPENDENCY], 99 * MS);
}

static void assert_planted(struct synthetic planted, enum lw_cause cause, int64_t delay)
{
    struct lw_breakdown expected = account(chain(planted.barrier)).path;
    expected.time[cause] += delay;
    struct result result = account(planted);
    assert_breakdown(&result.path, expected);
}

#define ASSERT_PLANTED(barrier, setting, cause, count)                                                       \
    do {                                                                                                     \
        struct synthetic planted = chain(barrier);                                                           \
        planted.setting += 3 * MS;                                                                           \
        assert_planted(planted, cause, 3 * MS * (int64_t)(count));                                           \
    } while (0)

static void each_planted_delay_goes_to_its_own_row(void **state)
{
    (void)state;
    ASSERT_PLANTED(1, think, LW_APPLICATION, 100);
    ASSERT_PLANTED(1, serve, LW_DISPATCH, 100);
    ASSERT_PLANTED(1, deliver, LW_DISPATCH, 101);
    ASSERT_PLANTED(1, notify, LW_COMPLETION, 100);
    for (int barrier = 0; barrier <= 1; barrier++) {
        ASSERT_PLANTED(barrier, kernel, LW_COMPUTE, 100);
        ASSERT_PLANTED(barrier, slow, LW_COMPUTE, 50);
        ASSERT_PLANTED(barrier, launch, LW_RUNTIME, 100);
        ASSERT_PLANTED(barrier, latency, LW_NETWORK, 101);
        ASSERT_PLANTED(barrier, copy, LW_DEVICE_COPY, 100);
        ASSERT_PLANTED(barrier, throttle, LW_THROTTLE, 100);
        ASSERT_PLANTED(barrier, mystery, LW_UNEXPLAINED, 100);
        ASSERT_PLANTED(barrier, startup, LW_STARTUP, 1);
    }
}

static void a_barrier_makes_a_slow_lane_the_others_imbalance(void **state)
{
    (void)state;
    struct synthetic settings = synthetic_defaults();
    settings.shape = SYNTHETIC_INDEPENDENT;
    settings.tasks = 40;
    settings.barrier = 4;
    settings.think = settings.serve = 0;
    settings.slow = 2 * MS;
    struct result result = account(settings);
    assert_int_equal(result.lanes.time[LW_IMBALANCE], 3 * 10 * 2 * MS);
    assert_int_equal(result.lanes.time[LW_COMPLETION], 4 * 10 * 20 * US);
    assert_int_equal(result.path.time[LW_COMPUTE], 10 * 3 * MS);
}

static void a_full_window_is_dispatch_for_the_lane_and_compute_for_the_path(void **state)
{
    (void)state;
    struct synthetic settings = synthetic_defaults();
    settings.shape = SYNTHETIC_INDEPENDENT;
    settings.tasks = 100;
    settings.lanes = 1;
    settings.window = 1;
    struct result result = account(settings);
    assert_int_equal(result.path.time[LW_COMPUTE], 100 * MS);
    assert_in_range(result.lanes.time[LW_DISPATCH], 99 * MS, 103 * MS);
}

static void late_events_change_nothing(void **state)
{
    (void)state;
    struct synthetic settings = synthetic_defaults();
    settings.clients = 4;
    settings.jitter = 700 * US;
    struct result prompt = account(settings);
    settings.late = 30 * MS;
    struct result late = account(settings);
    assert_int_equal(prompt.path.time[LW_UNEXPLAINED], 0);
    assert_int_equal(late.makespan, prompt.makespan);
    assert_int_equal(late.path.time[LW_COMPUTE], prompt.path.time[LW_COMPUTE]);
    assert_int_equal(late.lanes.time[LW_DEPENDENCY], prompt.lanes.time[LW_DEPENDENCY]);
    assert_int_equal(late.lanes.time[LW_RUNTIME], prompt.lanes.time[LW_RUNTIME]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_synchronous_chain_pays_every_stage),
        cmocka_unit_test(dispatching_ahead_hides_all_but_the_first_command),
        cmocka_unit_test(each_planted_delay_goes_to_its_own_row),
        cmocka_unit_test(a_barrier_makes_a_slow_lane_the_others_imbalance),
        cmocka_unit_test(a_full_window_is_dispatch_for_the_lane_and_compute_for_the_path),
        cmocka_unit_test(late_events_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
