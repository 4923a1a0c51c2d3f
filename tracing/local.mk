# Events, the journal and the archive: what both the runtime and the tools link.
noinst_LTLIBRARIES += tracing/libtrace.la
tracing_libtrace_la_SOURCES = \
	tracing/events/events.c tracing/events/events.def tracing/events/events.h \
	tracing/support/error.c tracing/support/error.h
tracing_libtrace_la_CPPFLAGS = $(AM_CPPFLAGS) $(OTF2_CFLAGS)
tracing_libtrace_la_LIBADD = $(OTF2_LIBS) -lm
