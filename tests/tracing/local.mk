check_PROGRAMS += tests/tracing/print-events
tests_tracing_print_events_LDADD = tracing/libtrace.la
