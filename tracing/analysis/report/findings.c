/* Losses are read off the critical path of the working period, since only those make the run longer. */
#include "tracing/analysis/report/findings.h"

#include "tracing/analysis/report/straggler.h"
#include "tracing/analysis/text/quantity.h"
#include "tracing/support/error.h"

#include <stdlib.h>

enum {
    LEAST_LOSS = 2 * LW_MILLISECOND,
    /* A program that waits this often for each lane's tasks gains nothing from dispatching ahead. */
    TASKS_PER_WAIT = 8
};

static const double LEAST_SHARE = 0.1;
static const double BUSY_SERVER = 0.6;

struct search {
    struct lw_findings *findings;
    const struct lw_measures *measures;
    const struct lw_run *run;
    const int64_t *path; /* by cause */
    int64_t length;
    int used_lanes;
};

#define ONLY(cause) (1U << (cause))

/* The stretch that holds all but the first and last twentieth of the path's time for these causes. */
static struct lw_interval locate(const struct search *search, unsigned causes)
{
    const struct lw_track *path = &search->run->path;
    struct lw_interval working = search->measures->working.interval;
    struct lw_interval found = working;
    int64_t total = 0;
    for (int cause = 0; cause < LW_CAUSES; cause++)
        total += causes & ONLY(cause) ? search->path[cause] : 0;
    int64_t passed = 0;
    for (size_t index = 0; index < path->pieces.count && passed < total - total / 20; index++) {
        struct lw_interval piece = lw_track_interval(path, index);
        if (!(causes & ONLY(path->pieces.at[index].cause)))
            continue;
        if (passed <= total / 20)
            found.start = lw_later(piece.start, working.start);
        passed += lw_overlap(piece, working.start, working.end);
        found.end = lw_earlier(piece.end, working.end);
    }
    return found;
}

/* The new finding, for its texts to be filled in, or NULL if the loss is not worth one. */
static struct lw_finding *add(const struct search *search, const char *name, const char *title, int64_t lost,
                              unsigned causes)
{
    if (lost < LEAST_LOSS || lw_ratio(lost, search->length) < LEAST_SHARE)
        return NULL;
    struct lw_finding *finding = LW_APPEND(search->findings->list);
    *finding = (struct lw_finding){name, title, lost, .interval = locate(search, causes)};
    return finding;
}

static const char *crowding_note(const struct lw_roster *roster)
{
    for (int rank = 0; rank < roster->rank_count; rank++)
        if (roster->ranks[rank].crowded)
            return " Laneway's own threads had to share cores with lanes, which slows every step.";
    return "";
}

static bool check_server(const struct search *search)
{
    const struct lw_measures *measures = search->measures;
    int64_t busy = search->run->statistics->gauges.busy;
    if (lw_ratio(busy, search->length) < BUSY_SERVER)
        return false;
    struct lw_finding *finding = add(search, "server_bound", "The server cannot keep up",
                                     search->path[LW_DISPATCH], ONLY(LW_DISPATCH));
    if (!finding)
        return false;
    int64_t each = busy / measures->all.tasks;
    finding->evidence =
        lw_format("Its communication thread was busy for %s, %s for each task, while the lanes could take "
                  "one every %s.",
                  lw_duration(busy).text, lw_duration(each).text,
                  lw_duration(measures->all.compute / measures->all.tasks / search->used_lanes).text);
    finding->cure =
        lw_format("Merge tasks until each runs for %s or more, or use fewer lanes.%s",
                  lw_duration(2 * each * search->used_lanes).text, crowding_note(search->run->roster));
    return true;
}

/* How often the critical path goes through a wait of the program's. */
static int64_t count_waits(const struct lw_run *run)
{
    int64_t waits = 0;
    for (size_t index = 0; index < run->path.pieces.count; index++)
        waits += run->path.pieces.at[index].cause == LW_COMPLETION && !run->path.pieces.at[index].task;
    return lw_earlier(waits, run->graph.waits);
}

static void check_round_trips(const struct search *search, int64_t waits, unsigned causes, int64_t lost)
{
    int64_t tasks = search->measures->all.tasks;
    struct lw_finding *finding =
        add(search, "round_trips", "The program waits for results too often", lost, causes);
    if (!finding)
        return;
    finding->evidence =
        lw_format("It waited %s times for %s tasks. Each time the lanes stood still for %s, while "
                  "the news went to the server and the next commands came back.",
                  lw_count(waits).text, lw_count(tasks).text, lw_duration(lost / waits).text);
    finding->cure =
        lw_format("%s", "Submit further ahead: drop laneway_task_wait_for_all and synchronous tasks from "
                        "the loop, since handles already order the tasks, and acquire results less often.");
}

static void check_task_size(const struct search *search, unsigned causes, int64_t lost)
{
    const struct lw_kind_measures *all = &search->measures->all;
    struct lw_finding *finding = add(search, "tasks_too_small", "Tasks are too small", lost, causes);
    if (!finding)
        return;
    int64_t kernel = all->compute / all->tasks;
    int64_t on_path = 0;
    for (size_t index = 0; index < search->run->path.pieces.count; index++)
        on_path += search->run->path.pieces.at[index].cause == LW_COMPUTE;
    /* The path holds each task of a chain, or one lane's part of them. */
    int64_t cost = lost / lw_later(on_path, all->tasks / search->used_lanes);
    finding->evidence = lw_format("A kernel runs for %s on average, and orchestration adds about %s to each.",
                                  lw_duration(kernel).text, lw_duration(cost).text);
    finding->cure = lw_format("Use larger blocks or merge tasks: at %s each, overhead falls to 10%%.%s",
                              lw_duration(lw_break_even(cost)).text, crowding_note(search->run->roster));
}

/* Each cause of overhead goes to the first finding that explains it. */
static void check_overhead(const struct search *search)
{
    unsigned causes = ONLY(LW_COMPLETION);
    int64_t lost = search->path[LW_COMPLETION];
    if (!check_server(search)) {
        causes |= ONLY(LW_DISPATCH);
        lost += search->path[LW_DISPATCH];
    }
    int64_t waits = count_waits(search->run);
    if (waits > 1 && waits * TASKS_PER_WAIT * search->used_lanes >= search->measures->all.tasks) {
        check_round_trips(search, waits, causes, lost);
        lost = causes = 0;
    }
    check_task_size(search, causes | ONLY(LW_RUNTIME), lost + search->path[LW_RUNTIME]);
}

static void check_link(const struct search *search)
{
    struct lw_finding *finding = add(search, "slow_link", "Tasks wait for data from other ranks",
                                     search->path[LW_NETWORK], ONLY(LW_NETWORK));
    if (!finding)
        return;
    const struct lw_run *run = search->run;
    struct lw_traffic worst = {0};
    int from = 0;
    int to = 0;
    for (int source = 0; source < run->roster->rank_count; source++)
        for (int destination = 0; destination < run->roster->rank_count; destination++) {
            struct lw_traffic traffic = lw_statistics_traffic(run->statistics, source, destination);
            if (traffic.busy > worst.busy) {
                worst = traffic;
                from = source;
                to = destination;
            }
        }
    const struct lw_link_event *link = lw_roster_link(run->roster, from, to);
    int64_t size = worst.payload_bytes / lw_later(1, worst.transfers);
    finding->evidence = lw_format(
        "The busiest link, from rank %d (%s) to rank %d (%s), carried %s transfers of %s on average in %s: "
        "%s%s%s.",
        from, run->roster->ranks[from].host_name, to, run->roster->ranks[to].host_name,
        lw_count(worst.transfers).text, lw_bytes(size).text, lw_duration(worst.busy).text,
        lw_scaled(lw_achieved_bandwidth(&worst), "B/s").text, link ? ", where discovery measured " : "",
        link ? lw_scaled(link->bytes_per_second, "B/s").text : "");
    finding->cure = lw_format(
        "%s",
        size >= LW_LARGE_TRANSFER
            ? "Compute more for each byte moved, or check that MPI uses the fastest network (--mca btl, "
              "btl_tcp_if_include). `laneway-trace whatif --bandwidth` says what a faster one would give."
            : "The transfers are small, so their latency counts: use fewer and larger handles, or give each "
              "lane other tasks to run meanwhile. `laneway-trace whatif --latency` says what a quicker "
              "network would give.");
}

static void check_copies(const struct search *search)
{
    const struct lw_statistics *statistics = search->run->statistics;
    struct lw_finding *finding = add(search, "device_copies", "Tasks wait for copies between host and GPU",
                                     search->path[LW_DEVICE_COPY], ONLY(LW_DEVICE_COPY));
    if (!finding)
        return;
    finding->evidence = lw_format("%s went to GPUs in %s, and %s came back in %s.",
                                  lw_bytes(statistics->copy_bytes[LW_TO_DEVICE]).text,
                                  lw_duration(statistics->copy_time[LW_TO_DEVICE]).text,
                                  lw_bytes(statistics->copy_bytes[LW_TO_HOST]).text,
                                  lw_duration(statistics->copy_time[LW_TO_HOST]).text);
    finding->cure =
        lw_format("%s", "Keep data on the GPU: give every codelet that touches it a CUDA function, "
                        "acquire it less often, and use STARPU_W for what a task only overwrites.");
}

static void check_program(const struct search *search)
{
    struct lw_finding *finding = add(search, "starved", "The program starves the lanes",
                                     search->path[LW_APPLICATION], ONLY(LW_APPLICATION));
    if (!finding)
        return;
    finding->evidence = lw_format(
        "Between its first and last task, the program spent %s of the critical path on work "
        "of its own or holding a handle: %s for each task.",
        lw_duration(finding->lost).text, lw_duration(finding->lost / search->measures->all.tasks).text);
    finding->cure =
        lw_format("%s", "Submit the next tasks before doing other work on the server, release handles "
                        "sooner, or turn that work into tasks.");
}

static void check_throttle(const struct search *search)
{
    struct lw_finding *finding = add(search, "throttled", "The GPU share holds tasks back",
                                     search->path[LW_THROTTLE], ONLY(LW_THROTTLE));
    if (!finding)
        return;
    finding->evidence = lw_format("CUDA lanes were held back for %s in all.",
                                  lw_duration(search->run->whole.lanes.time[LW_THROTTLE]).text);
    finding->cure = lw_format("%s", "Raise LANEWAY_GPU_SHARE, if the GPU's other users allow it.");
}

/* The kernel time on the path that a slow lane added, or its share of that where others took its work. */
static int64_t check_straggler(const struct search *search)
{
    const struct lw_run *run = search->run;
    struct lw_straggler slow = lw_find_straggler(run);
    if (slow.lane < 0)
        return 0;
    int64_t on_path = 0;
    for (size_t index = 0; index < run->path.pieces.count; index++)
        if (run->path.pieces.at[index].cause == LW_COMPUTE && run->path.pieces.at[index].lane == slow.lane)
            on_path += run->graph.tasks.at[run->path.pieces.at[index].task].kernel;
    int64_t excess = slow.time - slow.expected;
    int64_t balanced = (search->measures->all.compute - excess) / search->used_lanes;
    int64_t lost = lw_earlier((int64_t)((double)on_path * lw_ratio(excess, slow.time)),
                              search->path[LW_COMPUTE] - balanced);
    struct lw_finding *finding =
        add(search, "straggler", "One lane is slower than its peers", lost, ONLY(LW_COMPUTE));
    if (!finding)
        return 0;
    char *name = lw_run_lane_name(run, slow.lane);
    finding->evidence = lw_format(
        "Lane %s took %s for kernels that the others of its kind run in %s: %.1f times as long.", name,
        lw_duration(slow.time).text, lw_duration(slow.expected).text, lw_ratio(slow.time, slow.expected));
    finding->cure =
        lw_format("%s", "Look for another process on its core or GPU, or a lowered clock. Do not pin "
                        "tasks to it, and use smaller ones, so that placement can work around it.");
    free(name);
    return lost;
}

static void check_parallelism(const struct search *search, int64_t explained)
{
    const struct lw_measures *measures = search->measures;
    int64_t narrow = lw_earlier(measures->graph_bound, search->path[LW_COMPUTE]) - measures->work_bound;
    struct lw_finding *finding = add(search, "narrow_graph", "The graph is too narrow for these lanes",
                                     narrow - explained, ONLY(LW_COMPUTE));
    if (finding) {
        finding->evidence =
            lw_format("Its longest chain of kernels takes %s of the %s in all, so it can keep %.1f lanes "
                      "busy on average.",
                      lw_duration(measures->graph_bound).text, lw_duration(measures->all.compute).text,
                      lw_ratio(measures->all.compute, measures->graph_bound));
        finding->cure =
            lw_format("%s", "Split the data into more blocks, use STARPU_R where a task only reads, or "
                            "run on fewer lanes.");
    }
    int64_t bound = lw_later(measures->work_bound + explained, measures->graph_bound);
    finding = add(search, "imbalance", "Work is spread unevenly", search->path[LW_COMPUTE] - bound,
                  ONLY(LW_COMPUTE));
    if (!finding)
        return;
    finding->evidence = lw_format("Kernels take %s of the critical path, where an even spread would take %s.",
                                  lw_duration(search->path[LW_COMPUTE]).text, lw_duration(bound).text);
    finding->cure =
        lw_format("%s", "Use several times as many tasks as lanes between waits, pin fewer of them, and "
                        "state unequal tasks' flops so that placement can weigh them.");
}

/* Lanes that share cores stretch their kernels by about the number of lanes to a core. */
static void check_cores(const struct search *search)
{
    const struct lw_roster *roster = search->run->roster;
    int lanes = 0;
    int cores = 0;
    const char *host_name = NULL;
    for (int rank = 0, host = -1; rank < roster->rank_count; rank++) {
        if (!roster->ranks[rank].oversubscribed || (host_name && roster->ranks[rank].host != host))
            continue;
        host = roster->ranks[rank].host;
        host_name = roster->ranks[rank].host_name;
        cores = (int)lw_later(cores, roster->ranks[rank].cores);
        for (int lane = 0; lane < roster->lane_count; lane++)
            lanes += roster->lanes[lane].rank == rank;
    }
    if (lanes <= cores)
        return;
    int64_t lost = (int64_t)((double)search->path[LW_COMPUTE] * (1 - lw_ratio(cores, lanes)));
    struct lw_finding *finding = add(search, "oversubscribed", "Lanes share cores", lost, ONLY(LW_COMPUTE));
    if (!finding)
        return;
    finding->evidence =
        lw_format("%s runs %d lanes on %d core%s, so kernel times include waiting for a core.", host_name,
                  lanes, cores, lw_plural(cores));
    finding->cure =
        lw_format("%s", "Give the job a core for each lane (with mpirun, --bind-to none), or ask for "
                        "fewer lanes (--cpu-lanes).");
}

static int by_loss(const void *one, const void *other)
{
    int64_t difference = ((const struct lw_finding *)other)->lost - ((const struct lw_finding *)one)->lost;
    return (difference > 0) - (difference < 0);
}

void lw_find(struct lw_findings *findings, const struct lw_measures *measures)
{
    *findings = (struct lw_findings){0};
    struct search search = {findings, measures, measures->run, measures->working.path.time,
                            .length = lw_breakdown_total(&measures->working.path)};
    for (int lane = 0; lane < search.run->roster->lane_count; lane++)
        search.used_lanes += search.run->statistics->lanes[lane].tasks > 0;
    if (!search.used_lanes)
        return;
    check_overhead(&search);
    check_link(&search);
    check_copies(&search);
    check_program(&search);
    check_throttle(&search);
    check_parallelism(&search, check_straggler(&search));
    check_cores(&search);
    if (findings->list.at)
        qsort(findings->list.at, findings->list.count, sizeof *findings->list.at, by_loss);
}

void lw_findings_free(struct lw_findings *findings)
{
    for (size_t index = 0; index < findings->list.count; index++) {
        free(findings->list.at[index].evidence);
        free(findings->list.at[index].cure);
    }
    free(findings->list.at);
}
