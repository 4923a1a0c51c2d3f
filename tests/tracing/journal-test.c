#include "common/error.h"
#include "common/files.h"
#include "common/memory.h"
#include "common/text.h"
#include "tests/tracing/runs.h"
#include "tracing/store/archive/write/convert.h"
#include "tracing/store/archive/write/translation.h"
#include "tracing/store/journal/format.h"
#include "tracing/store/run_directory.h"
#include "tracing/store/source.h"
#include "tracing/store/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define JOURNAL "run/" LW_JOURNAL_FILE

static void a_journal_cut_at_any_byte_gives_its_whole_events(void **state)
{
    (void)state;
    struct lw_events events = synthesize(varied_settings(6));
    write_journal("run", &events, events.size);
    for (off_t size = (off_t)(events.size + sizeof(struct lw_journal_header)); size >= 0; size--) {
        struct lw_events read = {0};
        size_t whole = 0, records = size < 16 ? 0 : (size_t)size - sizeof(struct lw_journal_header);
        while (lw_events_next(events.bytes, records, &whole))
            continue;
        assert_int_equal(truncate(JOURNAL, size), 0);
        assert_int_equal(read_run("run", &read), 0);
        assert_int_equal(read.size, whole);
        lw_events_free(&read);
    }
    lw_events_free(&events);
}

static void a_journal_cut_after_any_event_gives_a_valid_archive(void **state)
{
    (void)state;
    struct lw_events events = synthesize(varied_settings(6));
    for (size_t size = 0; lw_events_next(events.bytes, events.size, &size);) {
        struct lw_events read = {0};
        write_journal("run", &events, size + (size < events.size ? 11 : 0));
        convert("run");
        assert_no_faults("run");
        assert_int_equal(read_run("run", &read), 0);
        assert_same_events(&read, &(struct lw_events){.bytes = events.bytes, .size = size});
        lw_events_free(&read);
    }
    lw_events_free(&events);
}

static void damage(struct lw_events *events, uint64_t *seed)
{
    static const int64_t extremes[] = {0, -1, 1, 2, 3, INT32_MAX, INT64_MAX, INT64_MIN, 70000};
    size_t place = next_random(seed) % events->size;
    if (next_random(seed) % 2)
        events->bytes[place] = (char)(events->bytes[place] ^ 1 << next_random(seed) % 8);
    else
        memcpy(events->bytes + place / 8 * 8, &extremes[next_random(seed) % 9], 8);
}

/* FUZZ_ROUNDS asks for more. */
static void a_damaged_journal_gives_a_valid_archive_of_what_is_sound(void **state)
{
    (void)state;
    const char *asked = getenv("FUZZ_ROUNDS");
    uint64_t rounds = asked ? strtoull(asked, NULL, 10) : 150, refused = 0;
    for (uint64_t round = 0; round < rounds; round++) {
        struct lw_events events = synthesize(varied_settings(24)), sound = {0}, archived = {0};
        struct lw_conversion conversion;
        uint64_t seed = round;
        for (uint64_t i = 0; i <= round % 4; i++)
            damage(&events, &seed);
        write_journal("run", &events, events.size);
        bool damaged = read_run("run", &sound) < 0;
        refused += damaged;
        assert_int_equal(lw_convert("run", "run", &conversion) == 0, sound.size > 0);
        if (sound.size) {
            assert_int_equal(*conversion.damage != 0, damaged);
            assert_no_faults("run");
            if (read_run("run", &archived) < 0)
                fail_msg("round %lu: %s", (unsigned long)round, lw_error());
            assert_int_equal(count_events(&archived), count_events(&sound));
        }
        lw_events_free(&events);
        lw_events_free(&sound);
        lw_events_free(&archived);
    }
    assert_in_range(refused, rounds / 10, rounds - rounds / 10);
}

static int64_t count_available(struct lw_source *source)
{
    const struct lw_event *event;
    int64_t count = 0;
    int result;
    while ((result = lw_source_next(source, &event)) > 0)
        count++;
    assert_int_equal(result, 0);
    return count;
}

static void a_source_follows_a_journal_that_grows_or_is_replaced(void **state)
{
    (void)state;
    struct lw_events events = synthesize(varied_settings(2000));
    write_journal("run", &events, 0);
    struct lw_source *source = lw_source_open("run");
    int file = open(JOURNAL, O_WRONLY | O_APPEND);
    int64_t count = 0;
    for (size_t size = 0; size < events.size / 2; size += 1001) {
        assert_int_equal(write(file, events.bytes + size, 1001), 1001);
        count += count_available(source);
    }
    close(file);
    assert_in_range(count, count_events(&events) / 3, count_events(&events) - 1);
    write_journal("copy", &events, events.size);
    assert_int_equal(rename("copy/" LW_JOURNAL_FILE, JOURNAL), 0);
    assert_int_equal(count + count_available(source), count_events(&events));
    lw_source_close(source);
    lw_events_free(&events);
}

/* The run's archive is, byte for byte, what a conversion after the run gives. */
static void assert_plain_archive(const struct lw_events *events)
{
    write_journal("plain", events, events->size);
    convert("plain");
    assert_same_files("run/traces.def", "plain/traces.def");
    for (int location = 0, exists = 1; exists; location++) {
        char *actual = lw_format("run/traces/%d.evt", location);
        char *expected = lw_format("plain/traces/%d.evt", location);
        exists = access(expected, F_OK) == 0;
        if (exists)
            assert_same_files(actual, expected);
        free(actual);
        free(expected);
    }
    assert_int_not_equal(access(JOURNAL, F_OK), 0);
}

static void a_translation_follows_a_journal_that_grows(void **state)
{
    (void)state;
    struct lw_events events = synthesize(varied_settings(20000));
    write_journal("run", &events, 0);
    struct lw_translation *translation = lw_translation_begin("run", "run");
    int file = open(JOURNAL, O_WRONLY | O_APPEND);
    size_t written = 0, translated = 0;
    for (; written < events.size * 3 / 4; written += 100001) {
        assert_int_equal(write(file, events.bytes + written, 100001), 100001);
        for (size_t size; (size = lw_translation_advance(translation));)
            translated += size;
    }
    assert_in_range(translated, written - 1000, written);
    assert_int_equal(write(file, events.bytes + written, events.size - written), events.size - written);
    close(file);
    struct lw_conversion conversion;
    assert_int_equal(lw_convert_rest("run", translation, &conversion), 0);
    assert_plain_archive(&events);
    lw_events_free(&events);
}

/* Returns the journal once it has written the first half of the events, and has been given the rest. */
static struct lw_journal *journal_with_head_start(const struct lw_events *events)
{
    struct lw_journal *journal = lw_journal_open("run", INT64_MAX);
    lw_journal_allow_head_start(journal);
    size_t half = 0;
    while (lw_events_next(events->bytes, events->size / 2, &half))
        continue;
    lw_journal_append(journal, events->bytes, half);
    lw_journal_hurry(journal);
    lw_journal_append(journal, events->bytes + half, events->size - half);
    return journal;
}

static void a_head_start_leaves_the_archive_as_it_is(void **state)
{
    (void)state;
    struct lw_events events = synthesize(varied_settings(30000));
    assert_int_equal(lw_journal_close(journal_with_head_start(&events)), 0);
    assert_plain_archive(&events);
    lw_events_free(&events);
}

static void a_journal_with_a_head_start_outlasts_a_full_disk(void **state)
{
    (void)state;
    struct lw_events events = synthesize(varied_settings(30000));
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){events.size * 3 / 4, limit.rlim_max}), 0);
    int result = lw_journal_close(journal_with_head_start(&events));
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_int_equal(result, -EFBIG);
    convert("run");
    assert_no_faults("run");
    assert_true(archive_property("run", "LANEWAY::EVENTS") > count_events(&events) * 2 / 3);
    lw_events_free(&events);
}

/* Every event is either there or counted. */
static void assert_losses_add_up(const struct lw_events *events, enum lw_loss reason)
{
    struct lw_events read = {0};
    assert_int_equal(read_run("run", &read), 0);
    int64_t accounted = count_events(&read), index = 0;
    for (const struct lw_event *lost; (lost = find_event(&read, LW_LOST_EVENT, index)); index++) {
        accounted += LW_AS(lost, lost)->count - 1;
        assert_int_equal(LW_AS(lost, lost)->reason, reason);
    }
    assert_true(index > 0);
    assert_int_equal(accounted, count_events(events));
    lw_events_free(&read);
}

static void the_size_limit_lets_definitions_and_the_end_through(void **state)
{
    (void)state;
    static const int64_t limits[] = {0, 300, 20000};
    struct lw_events events = synthesize(varied_settings(1000));
    events.size -= sizeof(struct lw_end_event);
    ADD_TEXT(&events, "late", CODELET, codelet, 0, .codelet = 2);
    ADD(&events, END, end, 0, .time = 9000000000);
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        lw_remove_tree("run");
        struct lw_events read = {0};
        struct lw_journal *journal = lw_journal_open("run", limits[i]);
        lw_journal_append(journal, events.bytes, events.size);
        assert_int_equal(lw_journal_close(journal), 0);
        assert_no_faults("run");
        assert_losses_add_up(&events, LW_LOST_LIMIT);
        read_run("run", &read);
        assert_in_range(read.size, limits[i], limits[i] + 2000);
        assert_string_equal(lw_event_text(find_event(&read, LW_CODELET_EVENT, 2), 0), "late");
        assert_non_null(find_event(&read, LW_END_EVENT, 0));
        lw_events_free(&read);
    }
    lw_events_free(&events);
}

static void await_status(struct lw_status *status, bool with_loss)
{
    for (int tries = 0; lw_status_read("run", status) < 0 || (with_loss && !status->run.lost); tries++) {
        assert_true(tries < 2000);
        usleep(10000);
    }
}

static void fill_the_disk(bool for_good)
{
    struct lw_events events = synthesize(varied_settings(1000));
    struct lw_status status = {0};
    struct rlimit limit;
    struct lw_journal *journal = lw_journal_open("run", INT64_MAX);
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100003, limit.rlim_max}), 0);
    lw_journal_publish(journal, &status);
    lw_journal_append(journal, events.bytes, events.size);
    await_status(&status, true);
    if (!for_good)
        setrlimit(RLIMIT_FSIZE, &limit);
    int result = lw_journal_close(journal);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_int_equal(result, for_good ? -EFBIG : 0);
    if (for_good)
        convert("run");
    else
        assert_losses_add_up(&events, LW_LOST_DISK);
    assert_no_faults("run");
    /* Less the record that was cut in two and the END, or plus the LOST events. */
    assert_int_equal(archive_property("run", "LANEWAY::LOST_EVENTS") +
                         archive_property("run", "LANEWAY::EVENTS"),
                     count_events(&events) + (for_good ? -1 : 2));
    lw_status_free(&status);
    lw_events_free(&events);
}

static void a_disk_that_fills_up_costs_counted_events(void **state)
{
    (void)state;
    fill_the_disk(true);
}

static void a_disk_that_has_room_again_gets_the_archive(void **state)
{
    (void)state;
    fill_the_disk(false);
}

static void the_status_is_read_whole_or_not_at_all(void **state)
{
    (void)state;
    struct lw_events events = synthesize(varied_settings(1));
    struct lw_status read = {0};
    struct lw_journal *journal = lw_journal_open("run", INT64_MAX);
    assert_int_equal(lw_status_read("run", &read), -ENOENT);
    lw_journal_append(journal, events.bytes, events.size);
    lw_journal_publish(journal, &(struct lw_status){.run = {.done = 7, .rank_count = 1, .lane_count = 2},
                                                    .ranks = &(struct lw_rank_status){.heard = 8},
                                                    .lanes = (struct lw_lane_status[2]){[1].busy = 9}});
    await_status(&read, false);
    assert_true(read.run.done == 7 && read.ranks[0].heard == 8 && read.lanes[1].busy == 9);
    assert_true(lw_run_directory_is_live("run"));
    assert_int_equal(lw_journal_close(journal), 0);
    assert_false(lw_run_directory_is_live("run"));
    assert_int_equal(lw_status_read("run", &read), 0);
    assert_int_equal(read.run.state, LW_RUN_ENDED);

    int file = open("run/" LW_STATUS_FILE, O_WRONLY);
    assert_int_equal(pwrite(file, "x", 1, 40), 1);
    close(file);
    assert_int_equal(lw_status_read("run", &read), -EAGAIN);
    lw_status_free(&read);
    lw_events_free(&events);
}

/* Takes over the path. */
static void assert_named(char *path, const char *name)
{
    assert_non_null(path);
    assert_string_equal(basename(path), name);
    free(path);
}

static void no_run_takes_the_directory_of_another(void **state)
{
    (void)state;
    char *first = lw_run_directory_make(NULL), *second = lw_run_directory_make(NULL);
    assert_string_not_equal(first, second);
    free(first);
    free(second);

    assert_named(lw_run_directory_make("deep/down/run/"), "run");
    struct lw_journal *journals[] = {lw_journal_open("deep/down/run", 0),
                                     lw_journal_open("deep/down/run/", 0)};
    assert_string_equal(basename(lw_journal_directory(journals[0])), "run");
    assert_string_equal(basename(lw_journal_directory(journals[1])), "run-2");
    assert_int_equal(lw_journal_close(journals[0]), -ENODATA);
    assert_int_equal(lw_journal_close(journals[1]), -ENODATA);
    assert_named(lw_run_directory_make("deep/down/run"), "run-3");
    assert_null(lw_journal_open("deep/down/run/" LW_STATUS_FILE, 0));

    assert_int_equal(utimensat(AT_FDCWD, "deep/down/run-2/" LW_STATUS_FILE, (struct timespec[2]){0}, 0), 0);
    assert_named(lw_run_directory_newest("deep/down"), "run");
    assert_null(lw_run_directory_newest("deep"));
}

static void any_bytes_become_printable_text(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"größe 計算 \U0001F600", "größe 計算 \U0001F600"},
                                           {"a\tb\r\nc", "a b  c"},
                                           {"\033[2J", "\uFFFD[2J"},
                                           {"\xC2\x9B", "\uFFFD"},
                                           {"caf\xE9", "caf\uFFFD"},
                                           {"\xC0\x80", "\uFFFD\uFFFD"},
                                           {"\xED\xA0\x80", "\uFFFD\uFFFD\uFFFD"},
                                           {"\xE2\x82", "\uFFFD\uFFFD"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char *text = lw_printable(cases[i][0]);
        assert_string_equal(text, cases[i][1]);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_journal_cut_at_any_byte_gives_its_whole_events),
        SCRATCH_TEST(a_journal_cut_after_any_event_gives_a_valid_archive),
        SCRATCH_TEST(a_damaged_journal_gives_a_valid_archive_of_what_is_sound),
        SCRATCH_TEST(a_source_follows_a_journal_that_grows_or_is_replaced),
        SCRATCH_TEST(a_translation_follows_a_journal_that_grows),
        SCRATCH_TEST(a_head_start_leaves_the_archive_as_it_is),
        SCRATCH_TEST(a_journal_with_a_head_start_outlasts_a_full_disk),
        SCRATCH_TEST(the_size_limit_lets_definitions_and_the_end_through),
        SCRATCH_TEST(a_disk_that_fills_up_costs_counted_events),
        SCRATCH_TEST(a_disk_that_has_room_again_gets_the_archive),
        SCRATCH_TEST(the_status_is_read_whole_or_not_at_all),
        SCRATCH_TEST(no_run_takes_the_directory_of_another),
        cmocka_unit_test(any_bytes_become_printable_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
