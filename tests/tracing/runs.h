/* What the unit tests of traces share: a scratch directory, journals to put in it, and reading them back. */
#ifndef LANEWAY_TEST_RUNS_H
#define LANEWAY_TEST_RUNS_H

#include "tests/analysis/synthetic.h"
#include "tracing/events/fields.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define ADD(events, NAME, name, ...) lw_events_add(events, &LW_EVENT(NAME, name, __VA_ARGS__).header)
#define ADD_TEXT(events, text, NAME, name, ...)                                                              \
    lw_events_add_texts(events, &LW_EVENT(NAME, name, __VA_ARGS__).header, text, NULL)

/* Runs a test in an empty directory. */
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

/* The same numbers for the same seed, everywhere. */
uint32_t next_random(uint64_t *seed);

/* A run with CPU and CUDA lanes, copies, iterations and waits. */
struct synthetic varied_settings(int64_t tasks);
struct lw_events synthesize(struct synthetic settings);

/* Writes `size` bytes of the events as the journal of a new run directory. */
void write_journal(const char *directory, const struct lw_events *events, size_t size);
/* Puts the archive beside the journal, which spares waiting for the disk. Sources prefer the archive. */
void convert(const char *directory);

/* Appends the events that the run gives, and returns the source's last result. */
int read_run(const char *path, struct lw_events *events);

/* The event number `index` among those of a type, or NULL. */
struct lw_event *find_event(const struct lw_events *events, enum lw_event_type type, int64_t index);
int64_t count_events(const struct lw_events *events);

void assert_same_events(const struct lw_events *actual, const struct lw_events *expected);
void assert_same_files(const char *actual, const char *expected);
void assert_no_faults(const char *directory);
int64_t archive_property(const char *directory, const char *name);

#endif
