# Events, the journal and the archive: what both the runtime and the tools link.
noinst_LTLIBRARIES += tracing/libtrace.la
tracing_libtrace_la_SOURCES = \
	tracing/archive/catalog.c tracing/archive/catalog.h \
	tracing/archive/convert.c tracing/archive/convert.h \
	tracing/archive/decoder.c tracing/archive/decoder.h \
	tracing/archive/definitions.c tracing/archive/definitions.h \
	tracing/archive/fetcher.c tracing/archive/fetcher.h \
	tracing/archive/input.c tracing/archive/input.h \
	tracing/archive/layout.c tracing/archive/layout.h \
	tracing/archive/library.c tracing/archive/library.h \
	tracing/archive/markers.c \
	tracing/archive/reader.c tracing/archive/reader.h \
	tracing/archive/sequencer.c tracing/archive/sequencer.h \
	tracing/archive/sorter.c tracing/archive/sorter.h \
	tracing/archive/spill.c tracing/archive/spill.h \
	tracing/archive/steps.h \
	tracing/archive/strings.c tracing/archive/strings.h \
	tracing/archive/system.c \
	tracing/archive/timeline.c \
	tracing/archive/translator.c \
	tracing/archive/vocabulary.c tracing/archive/vocabulary.h \
	tracing/directory.c tracing/directory.h \
	tracing/events/events.c tracing/events/events.def tracing/events/events.h \
	tracing/fields.h \
	tracing/journal/clock.c tracing/journal/clock.h \
	tracing/journal/cursor.c tracing/journal/cursor.h \
	tracing/journal/format.h \
	tracing/journal/gate.c tracing/journal/gate.h \
	tracing/journal/reader.c tracing/journal/reader.h \
	tracing/journal/status.c tracing/journal/status.h \
	tracing/journal/writer.c tracing/journal/writer.h \
	tracing/markers.h \
	tracing/source.c tracing/source.h \
	tracing/support/error.c tracing/support/error.h \
	tracing/support/files.c tracing/support/files.h \
	tracing/support/output.c tracing/support/output.h \
	tracing/support/table.c tracing/support/table.h \
	tracing/support/text.c tracing/support/text.h \
	tracing/support/threads.c tracing/support/threads.h \
	tracing/support/time.h \
	tracing/validator.c tracing/validator.h
tracing_libtrace_la_CPPFLAGS = $(AM_CPPFLAGS) $(OTF2_CFLAGS)
tracing_libtrace_la_LIBADD = $(OTF2_LIBS) -lm

# Checking any archive, and converting it for other tools.
noinst_LTLIBRARIES += tracing/libinspect.la
tracing_libinspect_la_SOURCES = \
	tracing/export/csv.c \
	tracing/export/dot.c \
	tracing/export/export.h \
	tracing/export/names.c tracing/export/names.h \
	tracing/export/paje.c \
	tracing/export/perfetto.c \
	tracing/export/scene.c tracing/export/scene.h \
	tracing/inspect/check.c tracing/inspect/check.h \
	tracing/inspect/messages.c tracing/inspect/messages.h \
	tracing/inspect/open.c tracing/inspect/open.h \
	tracing/inspect/other-records.def \
	tracing/inspect/records.c tracing/inspect/records.h
tracing_libinspect_la_CPPFLAGS = $(AM_CPPFLAGS) $(OTF2_CFLAGS) $(JANSSON_CFLAGS)

bin_PROGRAMS += laneway-trace
laneway_trace_SOURCES = \
	tracing/command/arguments.c \
	tracing/command/check.c \
	tracing/command/commands.h \
	tracing/command/export.c \
	tracing/command/main.c \
	tracing/command/recover.c
laneway_trace_CPPFLAGS = $(AM_CPPFLAGS) $(OTF2_CFLAGS) $(JANSSON_CFLAGS)
laneway_trace_LDADD = tracing/libinspect.la tracing/analysis/libanalysis.la tracing/libtrace.la $(JANSSON_LIBS)

dist_man_MANS += doc/man/laneway-trace.1
EXTRA_DIST += doc/traces.md doc/images/h100-perfetto.png

include tests/tracing/local.mk
