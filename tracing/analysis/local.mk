# The accounting of time, which the dashboard shares, and the analyzer built on it.
noinst_LTLIBRARIES += tracing/analysis/libanalysis.la
tracing_analysis_libanalysis_la_SOURCES = \
	tracing/analysis/accounting/accounting.c tracing/analysis/accounting/accounting.h \
	tracing/analysis/accounting/cause.c tracing/analysis/accounting/cause.h \
	tracing/analysis/accounting/chain.c tracing/analysis/accounting/chain.h \
	tracing/analysis/accounting/histogram.c tracing/analysis/accounting/histogram.h \
	tracing/analysis/accounting/lanes.c tracing/analysis/accounting/lanes.h \
	tracing/analysis/accounting/latch.c tracing/analysis/accounting/latch.h \
	tracing/analysis/accounting/program.c \
	tracing/analysis/accounting/replicas.c tracing/analysis/accounting/replicas.h \
	tracing/analysis/accounting/roster.c tracing/analysis/accounting/roster.h \
	tracing/analysis/accounting/span.h \
	tracing/analysis/accounting/state.h \
	tracing/analysis/accounting/statistics.c tracing/analysis/accounting/statistics.h \
	tracing/analysis/accounting/table.c tracing/analysis/accounting/table.h \
	tracing/analysis/accounting/tasks.c \
	tracing/analysis/accounting/times.h \
	tracing/analysis/accounting/transfers.c \
	tracing/analysis/commands.h \
	tracing/analysis/text/quantity.c tracing/analysis/text/quantity.h
tracing_analysis_libanalysis_la_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS)
tracing_analysis_libanalysis_la_LIBADD = $(JANSSON_LIBS) -lm

include tests/analysis/local.mk
