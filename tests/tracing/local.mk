check_LTLIBRARIES += tests/tracing/libruns.la
tests_tracing_libruns_la_SOURCES = tests/tracing/runs.c tests/tracing/runs.h tests/analysis/synthetic.c
tests_tracing_libruns_la_CPPFLAGS = $(AM_CPPFLAGS) $(OTF2_CFLAGS)
trace_test_libs = tests/tracing/libruns.la tracing/store/inspect/libinspect.la tracing/store/libstore.la $(CMOCKA_LIBS)

unit_tests += tests/tracing/archive-test tests/tracing/clock-test tests/tracing/journal-test tests/tracing/rounds-test
tests_tracing_archive_test_SOURCES = tests/tracing/archive-test.c
tests_tracing_archive_test_CPPFLAGS = $(AM_CPPFLAGS) $(OTF2_CFLAGS)
tests_tracing_archive_test_LDADD = $(trace_test_libs)
tests_tracing_clock_test_SOURCES = tests/tracing/clock-test.c
tests_tracing_clock_test_CPPFLAGS = $(AM_CPPFLAGS) $(OTF2_CFLAGS)
tests_tracing_clock_test_LDADD = $(trace_test_libs)
tests_tracing_journal_test_SOURCES = tests/tracing/journal-test.c
tests_tracing_journal_test_CPPFLAGS = $(AM_CPPFLAGS) $(OTF2_CFLAGS)
tests_tracing_journal_test_LDADD = $(trace_test_libs)
tests_tracing_rounds_test_SOURCES = tests/tracing/rounds-test.c
tests_tracing_rounds_test_LDADD = $(trace_test_libs)

unit_tests += tests/tracing/event-file-test
tests_tracing_event_file_test_SOURCES = tests/tracing/event-file-test.c
tests_tracing_event_file_test_CPPFLAGS = $(AM_CPPFLAGS) $(OTF2_CFLAGS)
tests_tracing_event_file_test_LDADD = $(trace_test_libs)

check_PROGRAMS += tests/tracing/print-events
tests_tracing_print_events_LDADD = tracing/store/libstore.la

if WITH_RUNTIME
# One program, for the preloaded library and with the forwarding. Its lines are known whatever CFLAGS says.
check_PROGRAMS += tests/tracing/origins tests/tracing/origins-linked
tests_tracing_origins_SOURCES = tests/tracing/origins.c
tests_tracing_origins_CPPFLAGS = $(PROGRAM_CPPFLAGS)
tests_tracing_origins_CFLAGS = $(AM_CFLAGS) -g -fno-optimize-sibling-calls
tests_tracing_origins_LDADD = $(STARPU_LIBS)
tests_tracing_origins_linked_SOURCES =
tests_tracing_origins_linked_LDFLAGS = $(AM_LDFLAGS) -Wl,@runtime/api/forwarding/starpu.wrap
tests_tracing_origins_linked_LDADD = $(tests_tracing_origins_OBJECTS) runtime/liblaneway-starpu.la runtime/liblaneway.la \
	$(STARPU_LIBS)
EXTRA_tests_tracing_origins_linked_DEPENDENCIES = $(tests_tracing_origins_OBJECTS) runtime/api/forwarding/starpu.wrap

unit_tests += tests/tracing/stalls-test
tests_tracing_stalls_test_SOURCES = tests/tracing/stalls-test.c runtime/process/core_meter.c runtime/process/stalls.c
tests_tracing_stalls_test_CPPFLAGS = $(AM_CPPFLAGS)
tests_tracing_stalls_test_LDADD = tracing/events/libevents.la $(CMOCKA_LIBS)

benchmarks += bench-traces
bench-traces: all tests/analysis/synthesize tests/tracing/print-events tests/bench/graphs-laneway
	$(srcdir)/tests/tracing/benchmark $(BENCHFLAGS)
endif

EXTRA_DIST += tests/tracing/benchmark tests/tracing/check.bats tests/tracing/export.bats \
	tests/tracing/foreign.bats tests/tracing/foreign.py tests/tracing/names.bats tests/tracing/packages tests/tracing/runs.bats
