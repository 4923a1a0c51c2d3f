#include "common/memory.h"
#include "tests/tracing/runs.h"
#include "tracing/store/archive/schema.h"
#include "tracing/store/run_directory.h"
#include "tracing/store/sort/sorter.h"
#include "tracing/store/source.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Takes over the events. */
static void assert_round_trip(struct lw_events events)
{
    struct lw_events before = {0}, after = {0};
    write_journal("run", &events, events.size);
    assert_int_equal(read_run("run", &before), 0);
    assert_same_events(&before, &events);
    convert("run");
    assert_int_equal(unlink("run/" LW_JOURNAL_FILE), 0);
    assert_int_equal(read_run("run", &after), 0);
    assert_same_events(&after, &before);
    assert_int_equal(archive_property("run", LW_REPAIRS_PROPERTY), 0);
    assert_no_faults("run");
    lw_events_free(&events);
    lw_events_free(&before);
    lw_events_free(&after);
}

static void a_long_run_comes_back_as_it_went_in(void **state)
{
    (void)state;
    assert_round_trip(synthesize(varied_settings(20000)));
}

static void tasks_that_stay_open_for_long_come_back(void **state)
{
    (void)state;
    struct synthetic settings = synthetic_defaults();
    settings.tasks = 40000;
    struct lw_events events = synthesize(settings), submitted_first = {0};
    for (int pass = 0; pass < 2; pass++) {
        size_t offset = 0;
        for (const struct lw_event *event; (event = lw_events_next(events.bytes, events.size, &offset));)
            if (pass ==
                (event->type == LW_DONE_EVENT || event->type == LW_DROP_EVENT || event->type == LW_END_EVENT))
                lw_events_add(&submitted_first, event);
    }
    lw_events_free(&events);
    assert_round_trip(submitted_first);
}

/* A server, and a client with one CUDA lane. */
static struct lw_events discovery(void)
{
    struct lw_events events = {0};
    ADD(&events, RUN, run, 0, .realtime = 1700000000000000000, .ranks = 2, .lanes = 1);
    lw_events_add_texts(&events, &LW_EVENT(PROPERTY, property, 1).header, "key", "value", NULL);
    ADD_TEXT(&events, "alpha", RANK, rank, 0, .cores = 2);
    ADD_TEXT(&events, "beta", RANK, rank, 1, .host = 1, .cores = 4, .numa_nodes = 1, .crowded = 1);
    ADD(&events, LANE, lane, 1, .kind = LW_CUDA, .core = -1);
    lw_events_add_texts(&events, &LW_EVENT(DEVICE, device, 1, .memory = 1L << 36).header, "GPU", "", "uuid",
                        NULL);
    ADD(&events, LINK, link, 0, .latency = 900, .bytes_per_second = 1.25e9, .peer_host = 1);
    ADD(&events, PHASE, phase, 1, .start = 1, .end = 90, .phase = LW_PHASE_STARPU);
    ADD(&events, READY, ready, 0, .time = 100);
    ADD_TEXT(&events, "kernel", CODELET, codelet, 0);
    ADD_TEXT(&events, "vector", HANDLE, handle, 0, .time = 105, .handle = 1, .bytes = 64);
    return events;
}

static void add_task(struct lw_events *events, int64_t task, int64_t launched, int64_t start, int64_t end,
                     int64_t finished)
{
    ADD(events, SUBMIT, submit, 0, .time = 110, .task = task, .iteration = -1, .pinned = -1);
    ADD(events, DISPATCH, dispatch, 0, .time = 120, .task = task, .client = 1, .kind = LW_CUDA);
    ADD(events, DONE, done, 1, .task = task, .picked = launched - 1, .launched = launched, .start = start,
        .end = end, .finished = finished, .heard = finished + 5);
}

static void add_transfer(struct lw_events *events, int64_t id, int destination, int64_t posted,
                         int64_t arrived)
{
    ADD(events, TRANSFER, transfer, 0, .time = 120, .transfer = id, .handle = 1, .version = 3, .bytes = 64,
        .source = !destination, .destination = destination, .route = !destination);
    ADD(events, RECEIVE, receive, destination, .transfer = id, .queued = 121, .posted = 122, .done = arrived);
    ADD(events, SEND, send, !destination, .transfer = id, .queued = 123, .posted = posted,
        .done = posted + 9);
}

/* Site 3 is never described, as in a run that is killed. */
static void add_names(struct lw_events *events)
{
    ADD_TEXT(events, "first", NAME, name, 0, .name = 1);
    ADD(events, SUBMIT, submit, 0, .time = 172, .task = 3, .site = 3, .name = 1, .traits = LW_ALL_TRAITS);
    ADD(events, KERNEL, kernel, 0, .kind = LW_CUDA, .site = 1);
    lw_events_add_texts(events, &LW_EVENT(SITE, site, 0, .address = 77, .site = 1, .line = 9).header,
                        "/a/b.c", "f", "/a/b", NULL);
    lw_events_add_texts(events, &LW_EVENT(HANDLE_NAME, handle_name, 0, .handle = 1).header, "A", "2,3", NULL);
    ADD(events, ACQUIRE, acquire, 0, .time = 110, .handle = 1, .thread = 3, .mode = LW_WRITE, .site = 1);
    ADD(events, WAITING, waiting, 0, .start = 205, .task = 2, .reason = LW_WAIT_TASK, .site = 2);
    ADD(events, ALIVE, alive, 0, .time = 206);
    ADD_TEXT(events, "SIGTERM", ABORT, abort, 0, .time = 207, .signal = 15);
}

/* The allocations overlap, and so do the callbacks. */
static void add_costs(struct lw_events *events)
{
    ADD(events, PATH, path, 1, .time = 128, .transfer = 1, .copying = 2, .path = LW_PATH_STAGED,
        .sending = 1);
    ADD(events, ALLOCATION, allocation, 1, .time = 120, .duration = 20, .bytes = 64,
        .memory = LW_MEMORY_PINNED);
    ADD(events, ALLOCATION, allocation, 1, .time = 110, .duration = 20, .handle = 1, .bytes = 64);
    ADD(events, EVICTION, eviction, 0, .time = 150, .handle = 1, .bytes = 64, .client = 1, .destination = -1);
    ADD(events, SHORTAGE, shortage, 1, .start = 115, .end = 152, .bytes = 64);
    ADD(events, MEMORY, memory, 1, 150, 1, 2, 3, 4, 5);
    ADD(events, MEMORY, memory, 0, 151, 6, 7, 8, 0, 0);
    ADD(events, LOAD, load, 0, 152, 150, 200, 7, 9);
    ADD(events, PLAN, plan, 0, .start = 100, .end = 180, .tasks = 2, .handles = 1, .moved = 1);
    ADD(events, CALLBACK, callback, 0, .start = 170, .end = 175, .thread = 1, .role = LW_CALLBACK_PROLOGUE);
    ADD(events, CALLBACK, callback, 0, .start = 166, .end = 180, .task = 1, .site = 1, .thread = 1);
    ADD(events, STALL, stall, 1, .start = 80, .end = 130, .cpu_time = 5, .preempted = 40,
        .activity = LW_STALL_WORKING);
    ADD(events, COPY, copy, 1, .start = 131, .end = 139, .handle = 1, .bytes = 64, .from_gpu = 1);
}

static void every_type_of_event_comes_back(void **state)
{
    (void)state;
    enum {
        MANY = 30000
    };
    struct lw_events events = discovery();
    struct lw_access *accesses = lw_allocate(MANY, sizeof *accesses);
    for (uint32_t i = 0; i < MANY; i++)
        accesses[i] = (struct lw_access){1, UINT32_MAX - i, i % 4};
    ADD(&events, CLOCK, clock, 1, .asked = 101, .remote = -77, .answered = 103);
    ADD(&events, DEVICE_CLOCK, device_clock, 1, .time = 104, .error = 7);
    ADD(&events, ELIGIBILITY, eligibility, 1, .kind = LW_CPU, .verdict = LW_MASKED);
    ADD(&events, ITERATION, iteration, 0, .time = 106, .thread = 3);
    ADD(&events, ITERATION, iteration, 0, .time = 107, .iteration = 5, .thread = 3, .opens = 1);
    add_task(&events, 1, 130, 140, 140, 160);
    lw_events_add_tail(&events, &LW_EVENT(SUBMIT, submit, 0, .time = 170, .task = 2, .priority = -4).header,
                       accesses, MANY * sizeof *accesses);
    ADD(&events, DISPATCH, dispatch, 0, .time = 171, .task = 2, .batch = 1, .predicted = 9, .held_by = 1,
        .client = 1);
    ADD(&events, RUNNING, running, 1, .start = 180, .task = 2);
    ADD(&events, PAGING, paging, 1, .time = 181, .task = 2, .faults = 3, .fetched = 8192, .written = 5,
        .waited = 1);
    ADD(&events, PAGING, paging, 1, .time = 182, .faults = 1, .fetched = 4096, .waited = 9);
    add_transfer(&events, 1, 1, 125, 128);
    ADD(&events, TRANSFER, transfer, 0, .time = 190, .transfer = 2, .handle = 1, .destination = 1);
    ADD(&events, SEND, send, 0, .transfer = 2, .posted = 191, .done = 192);
    ADD(&events, COPY, copy, 1, .start = 131, .end = 139, .handle = 1, .bytes = 64, .direction = LW_TO_HOST);
    ADD(&events, BATCH, batch, 1, .sent = 121, .received = 124, .batch = 1, .bytes = 80, .commands = 2);
    ADD(&events, BATCH, batch, 0, .sent = 121, .received = 122, .batch = 1, .bytes = 80, .commands = 2);
    ADD(&events, REPORT, report, 1, .sent = 161, .received = 165, .report = 1, .bytes = 200);
    ADD(&events, WAIT, wait, 0, .start = 110, .end = 200, .handle = 1, .version = 2, .thread = 3,
        .reason = LW_WAIT_ACQUIRE, .mode = LW_WRITE);
    ADD(&events, WRITE_BACK, write_back, 0, .start = 109, .end = 201, .handles = 1, .bytes = 64, .thread = 3);
    ADD(&events, RELEASE, release, 0, .time = 201, .handle = 1, .version = 3, .thread = 3, .mode = LW_WRITE);
    add_names(&events);
    add_costs(&events);
    ADD(&events, DROP, drop, 0, .time = 202, .handle = 1);
    ADD(&events, GAUGES, gauges, 0, 203, 1, 2, 3, 4, 5, 6, 7);
    ADD(&events, RESTART, restart, 0, .time = 203, .entered = 202);
    ADD(&events, LOST, lost, 0, .time = 204, .count = 12, .reason = LW_LOST_LIMIT);
    ADD(&events, END, end, 0, .time = 300);
    for (unsigned type = 0; type < LW_EVENT_TYPES; type++)
        assert_true(!lw_event_describe(type) || find_event(&events, type, 0));
    assert_round_trip(events);
    assert_int_equal(archive_property("run", "LANEWAY::UNFINISHED_TASKS"), 2);
    assert_int_equal(archive_property("run", "LANEWAY::LOST_EVENTS"), 12);
    free(accesses);
}

static void assert_kernel(const struct lw_events *events, int64_t index, int64_t start, int64_t end)
{
    const struct lw_done_event *done = LW_AS(done, find_event(events, LW_DONE_EVENT, index));
    assert_int_equal(done->start, start);
    assert_int_equal(done->end, end);
}

static void impossible_times_are_repaired_and_counted(void **state)
{
    (void)state;
    struct lw_events events = discovery(), repaired = {0};
    add_task(&events, 1, 5000, 5100, 5200, 5300); /* out of order, which needs no repair */
    add_task(&events, 2, 1000, 1100, 1250, 1300); /* overlaps the next */
    add_task(&events, 3, 1150, 1200, 1400, 1500);
    add_task(&events, 4, 2000, -900000, -899900, 2500); /* before the run */
    add_task(&events, 5, 3000, 3450, 3550, 3500);       /* ends after the host saw it end */
    ADD(&events, COPY, copy, 1, .start = -50, .end = -40, .handle = 1);
    ADD(&events, BATCH, batch, 1, .sent = 500, .received = 490, .batch = 1);
    ADD(&events, REPORT, report, 1, .sent = 610, .received = 600, .report = 1);
    add_transfer(&events, 1, 1, 700, 690);
    add_transfer(&events, 2, 0, 800, 790);
    write_journal("run", &events, events.size);
    convert("run");
    assert_no_faults("run");
    assert_int_equal(archive_property("run", LW_REPAIRS_PROPERTY), 8);
    assert_int_equal(read_run("run", &repaired), 0);
    assert_kernel(&repaired, 0, 5100, 5200);
    assert_kernel(&repaired, 1, 1100, 1200);
    assert_kernel(&repaired, 2, 1200, 1400);
    assert_kernel(&repaired, 3, 2000, 2100);
    assert_kernel(&repaired, 4, 3400, 3500);
    assert_int_equal(LW_AS(receive, find_event(&repaired, LW_RECEIVE_EVENT, 0))->done, 700);
    assert_int_equal(LW_AS(send, find_event(&repaired, LW_SEND_EVENT, 1))->posted, 790);
    lw_events_free(&events);
    lw_events_free(&repaired);
}

static void assert_round_trip_with_few_files(struct synthetic settings, rlim_t files)
{
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){files, limit.rlim_max}), 0);
    assert_round_trip(synthesize(settings));
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &limit), 0);
}

static void two_thousand_locations_need_few_files(void **state)
{
    (void)state;
    struct synthetic settings = synthetic_defaults();
    settings.clients = 20;
    settings.lanes = 100;
    settings.tasks = settings.window = 4000;
    assert_round_trip_with_few_files(settings, 256);
}

static void a_location_that_was_closed_is_read_on_from_its_place(void **state)
{
    (void)state;
    assert_round_trip_with_few_files(varied_settings(20000), 20);
}

struct drained {
    int64_t time, order, count;
};

static int check_item(void *context, int64_t time, const void *item)
{
    struct drained *last = context;
    const int64_t *words = item;
    assert_int_equal(words[0], -time);
    assert_true(time > last->time || (time == last->time && words[1] > last->order));
    *last = (struct drained){time, words[1], last->count + 1};
    return 0;
}

static void the_sorter_keeps_equal_times_in_order(void **state)
{
    (void)state;
    enum {
        ITEMS = 400000,
        STREAMS = 300
    };
    struct lw_sorter *sorter = lw_sorter_new(".");
    uint64_t seed = 1;
    for (int64_t order = 0; order < ITEMS; order++) {
        int64_t time = (int64_t)(next_random(&seed) % 100) << (order % 2 * 40);
        size_t size = order == ITEMS / 2 ? 5 << 20 : 16 + next_random(&seed) % 40;
        int64_t *words = memset(lw_sorter_add(sorter, next_random(&seed) % STREAMS, time, size), 0, size);
        words[0] = -time;
        words[1] = order;
    }
    assert_int_equal(lw_sorter_seal(sorter), 0);
    struct drained last = {0};
    for (uint32_t stream = 0; stream <= STREAMS; stream++) {
        last.time = -1;
        assert_int_equal(lw_sorter_drain(sorter, stream, check_item, &last), 0);
    }
    assert_int_equal(last.count, ITEMS);
    lw_sorter_free(sorter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_long_run_comes_back_as_it_went_in),
        SCRATCH_TEST(tasks_that_stay_open_for_long_come_back),
        SCRATCH_TEST(every_type_of_event_comes_back),
        SCRATCH_TEST(impossible_times_are_repaired_and_counted),
        SCRATCH_TEST(two_thousand_locations_need_few_files),
        SCRATCH_TEST(a_location_that_was_closed_is_read_on_from_its_place),
        SCRATCH_TEST(the_sorter_keeps_equal_times_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
