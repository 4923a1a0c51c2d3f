# The run directory, its journal and its archive: what both the runtime and the tools link.
noinst_LTLIBRARIES += tracing/store/libstore.la
tracing_store_libstore_la_SOURCES = \
	tracing/store/archive/catalog.c tracing/store/archive/catalog.h \
	tracing/store/archive/input.c tracing/store/archive/input.h \
	tracing/store/archive/library.c tracing/store/archive/library.h \
	tracing/store/archive/markers.c tracing/store/archive/markers.h \
	tracing/store/archive/read/decoder.c tracing/store/archive/read/decoder.h \
	tracing/store/archive/read/fetcher.c tracing/store/archive/read/fetcher.h \
	tracing/store/archive/read/reader.c tracing/store/archive/read/reader.h \
	tracing/store/archive/read/sequencer.c tracing/store/archive/read/sequencer.h \
	tracing/store/archive/schema.c tracing/store/archive/schema.h \
	tracing/store/archive/write/convert.c tracing/store/archive/write/convert.h \
	tracing/store/archive/write/conveyor.c tracing/store/archive/write/conveyor.h \
	tracing/store/archive/write/definer.c tracing/store/archive/write/definer.h \
	tracing/store/archive/write/definitions.c tracing/store/archive/write/definitions.h \
	tracing/store/archive/write/event_file.c tracing/store/archive/write/event_file.h \
	tracing/store/archive/write/head_start.c tracing/store/archive/write/head_start.h \
	tracing/store/archive/write/layout.c tracing/store/archive/write/layout.h \
	tracing/store/archive/write/submitted_tasks.c tracing/store/archive/write/submitted_tasks.h \
	tracing/store/archive/write/steps.h \
	tracing/store/archive/write/strings.c tracing/store/archive/write/strings.h \
	tracing/store/archive/write/system.c tracing/store/archive/write/system.h \
	tracing/store/archive/write/timeline.c tracing/store/archive/write/timeline.h \
	tracing/store/archive/write/translation.c tracing/store/archive/write/translation.h \
	tracing/store/archive/write/translator.c tracing/store/archive/write/translator.h \
	tracing/store/journal/clock.c tracing/store/journal/clock.h \
	tracing/store/journal/cursor.c tracing/store/journal/cursor.h \
	tracing/store/journal/format.h \
	tracing/store/journal/loss_filter.c tracing/store/journal/loss_filter.h \
	tracing/store/journal/reader.c tracing/store/journal/reader.h \
	tracing/store/journal/upgrade.c tracing/store/journal/upgrade.h \
	tracing/store/rounds/numbering.c tracing/store/rounds/numbering.h \
	tracing/store/rounds/rounds.c tracing/store/rounds/rounds.h \
	tracing/store/run_directory.c tracing/store/run_directory.h \
	tracing/store/sort/sorter.c tracing/store/sort/sorter.h \
	tracing/store/sort/spill.c tracing/store/sort/spill.h \
	tracing/store/source.c tracing/store/source.h \
	tracing/store/status.c tracing/store/status.h \
	tracing/store/writer.c tracing/store/writer.h
tracing_store_libstore_la_CPPFLAGS = $(AM_CPPFLAGS) $(OTF2_CFLAGS)
tracing_store_libstore_la_LIBADD = tracing/events/libevents.la $(OTF2_LIBS) -lm

# Reading and checking the archive of any tool. It is apart because the runtime has no use for it.
noinst_LTLIBRARIES += tracing/store/inspect/libinspect.la
tracing_store_inspect_libinspect_la_SOURCES = \
	tracing/store/inspect/check.c tracing/store/inspect/check.h \
	tracing/store/inspect/foreign.c tracing/store/inspect/foreign.h \
	tracing/store/inspect/messages.c tracing/store/inspect/messages.h \
	tracing/store/inspect/open.c tracing/store/inspect/open.h \
	tracing/store/inspect/other-records.def \
	tracing/store/inspect/painter.c tracing/store/inspect/painter.h \
	tracing/store/inspect/records.c tracing/store/inspect/records.h
tracing_store_inspect_libinspect_la_CPPFLAGS = $(AM_CPPFLAGS) $(OTF2_CFLAGS)
