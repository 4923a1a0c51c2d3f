/* Findings on the time before the first task and after the last. Most programs have some, so it is weighed
 * against the whole run. */
#include "tracing/analysis/findings/checks.h"

#include "common/memory.h"
#include "tracing/analysis/text/quantity.h"

enum {
    LEAST_SHARE_DIVISOR = 10,
    /* A program's first and last steps cost about this much, however little it does. */
    LEAST_LOSS = 20 * LW_MILLISECOND
};

/* A search of another stretch than the working period. It has no schedule. */
static struct lw_search search_in(const struct lw_search *working, struct lw_interval interval)
{
    int64_t least =
        lw_later(working->least, lw_period_length(&working->measures->range) / LEAST_SHARE_DIVISOR);
    return (struct lw_search){working->findings, working->measures, working->run, interval,
                              .least = lw_later(least, LEAST_LOSS)};
}

static int64_t time_of(const struct lw_search *search, struct lw_selection selection)
{
    return lw_split_path(search->run, search->interval, selection, LW_NO_OBJECT).total;
}

static void check_serial_work(const struct lw_search *search, bool at_end)
{
    const struct lw_recorded_run *run = search->run;
    struct lw_selection own = {.causes = LW_ONLY(LW_APPLICATION),
                               .details = LW_ONLY(LW_NO_DETAIL) | LW_ONLY(LW_DETAIL_HELD)};
    struct lw_finding *finding = lw_search_add(search, at_end ? "serial_end" : "serial_start",
                                               at_end ? "The program works alone after its last task"
                                                      : "The program works alone before its first task",
                                               time_of(search, own), own);
    if (!finding)
        return;
    size_t longest = lw_search_longest(search, own);
    uint32_t site = at_end ? lw_graph_call_before(&run->graph, lw_track_interval(&run->path, longest).start)
                           : run->path.pieces.at[longest].site;
    lw_search_blame(search, finding, lw_call_object(search->run, site), 0);
    finding->evidence = lw_format("No lane had work for %s, while the program ran its own code %s %s%s.",
                                  lw_duration(finding->lost).text, at_end ? "after" : "before",
                                  site     ? "the call"
                                  : at_end ? "its last wait"
                                           : "its first submission",
                                  lw_at_site(run, site).text);
    finding->cure =
        lw_format("%s", at_end ? "Turn that work into tasks, do it block by block as results arrive "
                                 "(starpu_data_acquire_cb), or call starpu_shutdown before it."
                               : "Turn that work into tasks, submit each block's tasks as soon as it is "
                                 "ready, or do the work before starpu_init.");
}

static void check_results(const struct lw_search *search)
{
    const struct lw_recorded_run *run = search->run;
    struct lw_selection moving = {.causes = LW_ONLY(LW_NETWORK) | LW_ONLY(LW_DEVICE_COPY),
                                  .details = LW_EVERY};
    struct lw_finding *finding = lw_search_add(
        search, "late_results", "Results come back after the last task", time_of(search, moving), moving);
    if (!finding)
        return;
    finding->lost += time_of(search, lw_select_detail(LW_DETAIL_OFF_CORE));
    struct lw_path_share handle = lw_search_culprit(search, moving, LW_OBJECT_HANDLE);
    int64_t arrival = lw_track_interval(&run->path, lw_search_longest(search, moving)).end;
    lw_search_blame(search, finding, handle.object, lw_graph_call_after(&run->graph, arrival));
    finding->evidence = lw_format("Bringing data back to the program took %s with no task left to run.",
                                  lw_duration(finding->lost).text);
    finding->cure = lw_format(
        "%s",
        "Call starpu_data_invalidate_submit, right after its last task, on each handle whose value the "
        "program does not need. Finish the others one by one, so that they travel while tasks still run.");
}

void lw_search_ends(const struct lw_search *search)
{
    struct lw_interval range = search->measures->range.interval;
    struct lw_search before = search_in(search, (struct lw_interval){range.start, search->interval.start});
    struct lw_search after = search_in(search, (struct lw_interval){search->interval.end, range.end});
    check_serial_work(&before, false);
    check_serial_work(&after, true);
    check_results(&after);
}
