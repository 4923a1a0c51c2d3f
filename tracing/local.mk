# Events, the journal and the archive: what both the runtime and the tools link.
noinst_LTLIBRARIES += tracing/libtrace.la
tracing_libtrace_la_SOURCES = \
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
	tracing/support/text.c tracing/support/text.h \
	tracing/validator.c tracing/validator.h
tracing_libtrace_la_CPPFLAGS = $(AM_CPPFLAGS) $(OTF2_CFLAGS)
tracing_libtrace_la_LIBADD = $(OTF2_LIBS) -lm

bin_PROGRAMS += laneway-trace
laneway_trace_SOURCES = tracing/command/main.c
laneway_trace_CPPFLAGS = $(AM_CPPFLAGS) $(OTF2_CFLAGS) $(JANSSON_CFLAGS)
laneway_trace_LDADD = tracing/libtrace.la $(JANSSON_LIBS)
