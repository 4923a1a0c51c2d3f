#include "tests/tracing/runs.h"

#include "common/error.h"
#include "common/files.h"
#include "common/memory.h"
#include "tracing/store/archive/write/convert.h"
#include "tracing/store/inspect/check.h"
#include "tracing/store/journal/format.h"
#include "tracing/store/run_directory.h"
#include "tracing/store/source.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int enter_scratch(void **state)
{
    *state = lw_format("%s/laneway-test-XXXXXX", lw_temporary_directory());
    return mkdtemp(*state) ? chdir(*state) : -1;
}

int leave_scratch(void **state)
{
    int result = chdir("/");
    lw_remove_tree(*state);
    free(*state);
    return result;
}

uint32_t next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33);
}

struct synthetic varied_settings(int64_t tasks)
{
    struct synthetic settings = synthetic_defaults();
    settings.tasks = tasks;
    settings.gpus = 1;
    settings.codelets = 2;
    settings.jitter = 300000;
    settings.copy = 20000;
    settings.throttle = 3000;
    settings.flops = 12345;
    settings.step = 8;
    settings.barrier = 400;
    settings.late = 3000000;
    return settings;
}

static void keep(void *events, const struct lw_event *event, int64_t time)
{
    (void)time;
    lw_events_add(events, event);
}

struct lw_events synthesize(struct synthetic settings)
{
    struct lw_events events = {0};
    synthetic_run(&settings, keep, &events);
    return events;
}

void write_journal(const char *directory, const struct lw_events *events, size_t size)
{
    const struct lw_journal_header header = {.magic = LW_JOURNAL_MAGIC, .version = LW_JOURNAL_VERSION};
    char *path = lw_format("%s/" LW_JOURNAL_FILE, directory);
    lw_remove_tree(directory);
    assert_int_equal(mkdir(directory, 0777), 0);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fwrite(&header, sizeof header, 1, file);
    fwrite(events->bytes, size, 1, file);
    assert_int_equal(fclose(file), 0);
    free(path);
}

void convert(const char *directory)
{
    struct lw_conversion conversion;
    if (lw_convert(directory, directory, &conversion) < 0)
        fail_msg("%s", lw_error());
}

int read_run(const char *path, struct lw_events *events)
{
    struct lw_source *source = lw_source_open(path);
    const struct lw_event *event;
    int result = -1;
    while (source && (result = lw_source_next(source, &event)) > 0)
        lw_events_add(events, event);
    lw_source_close(source);
    return result;
}

struct lw_event *find_event(const struct lw_events *events, enum lw_event_type type, int64_t index)
{
    size_t offset = 0;
    struct lw_event *event;
    while ((event = lw_events_next(events->bytes, events->size, &offset)) && (event->type != type || index--))
        continue;
    return event;
}

int64_t count_events(const struct lw_events *events)
{
    int64_t count = 0;
    for (size_t offset = 0; lw_events_next(events->bytes, events->size, &offset);)
        count++;
    return count;
}

static void assert_same_event(const struct lw_event *actual, const struct lw_event *expected)
{
    const struct lw_event_description *description = lw_event_describe(expected->type);
    assert_int_equal(actual->type, expected->type);
    assert_int_equal(actual->rank, expected->rank);
    for (const struct lw_field *field = description->fields; field->name; field++)
        if (lw_field_get(actual, field) != lw_field_get(expected, field))
            fail_msg("%s.%s is %ld, not %ld", description->name, field->name,
                     (long)lw_field_get(actual, field), (long)lw_field_get(expected, field));
    for (int i = 0; description->tail == LW_TEXTS && i < 4; i++)
        assert_string_equal(lw_event_text(actual, i), lw_event_text(expected, i));
    if (description->tail == LW_ACCESSES) {
        assert_int_equal(actual->size, expected->size);
        assert_memory_equal(actual, expected, expected->size);
    }
}

void assert_same_events(const struct lw_events *actual, const struct lw_events *expected)
{
    assert_int_equal(count_events(actual), count_events(expected));
    size_t one = 0, other = 0;
    for (const struct lw_event *event; (event = lw_events_next(actual->bytes, actual->size, &one));)
        assert_same_event(event, lw_events_next(expected->bytes, expected->size, &other));
}

void assert_same_files(const char *actual, const char *expected)
{
    FILE *files[] = {fopen(actual, "r"), fopen(expected, "r")};
    assert_true(files[0] && files[1]);
    for (int byte = 0; byte != EOF;) {
        byte = getc_unlocked(files[0]);
        if (byte != getc_unlocked(files[1]))
            fail_msg("%s differs from %s at byte %ld", actual, expected, ftell(files[0]));
    }
    fclose(files[0]);
    fclose(files[1]);
}

void assert_no_faults(const char *directory)
{
    struct lw_input *input = lw_input_open(directory);
    assert_non_null(input);
    assert_int_equal(lw_check(input, true, true, stderr), 0);
    lw_input_close(input);
}

int64_t archive_property(const char *directory, const char *name)
{
    struct lw_input *input = lw_input_open(directory);
    assert_non_null(input);
    int64_t number = lw_input_number(input, name);
    lw_input_close(input);
    return number;
}
