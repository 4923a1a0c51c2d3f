# All of the runtime but its public calls, for the library, laneway-lanes and the unit tests.
noinst_LTLIBRARIES += runtime/libruntime.la
runtime_libruntime_la_SOURCES = \
	runtime/client/calls.c runtime/client/calls.h \
	runtime/client/client.c runtime/client/client.h \
	runtime/client/faults.c runtime/client/faults.h \
	runtime/client/idling.c runtime/client/idling.h \
	runtime/client/pulse.c runtime/client/pulse.h \
	runtime/client/replicas.c runtime/client/replicas.h \
	runtime/client/shortcut.c runtime/client/shortcut.h \
	runtime/client/tasks.c runtime/client/tasks.h \
	runtime/client/throttle.c runtime/client/throttle.h \
	runtime/client/transfers.c runtime/client/transfers.h \
	runtime/discovery/alarm.c runtime/discovery/alarm.h \
	runtime/discovery/cluster.c runtime/discovery/cluster.h \
	runtime/discovery/discovery.c runtime/discovery/discovery.h \
	runtime/discovery/facts.c runtime/discovery/facts.h \
	runtime/discovery/gpus.c runtime/discovery/gpus.h \
	runtime/discovery/host.c runtime/discovery/host.h \
	runtime/discovery/lanes.c runtime/discovery/lanes.h \
	runtime/discovery/links.c runtime/discovery/links.h \
	runtime/discovery/nvml.c runtime/discovery/nvml.h \
	runtime/discovery/peak.c runtime/discovery/peak.h \
	runtime/discovery/roster.c runtime/discovery/roster.h \
	runtime/discovery/seating.c runtime/discovery/seating.h \
	runtime/discovery/settings.c runtime/discovery/settings.h \
	runtime/discovery/share.c runtime/discovery/share.h \
	runtime/server/costs.c runtime/server/costs.h \
	runtime/server/directory.c runtime/server/directory.h \
	runtime/server/engine.c runtime/server/engine.h \
	runtime/server/movement.c runtime/server/movement.h \
	runtime/server/operation.h \
	runtime/server/order.c runtime/server/order.h \
	runtime/server/outbox.c runtime/server/outbox.h \
	runtime/server/placement.c runtime/server/placement.h \
	runtime/server/recorder.c runtime/server/recorder.h \
	runtime/server/server.c runtime/server/server.h \
	runtime/server/tags.c runtime/server/tags.h \
	runtime/server/timekeeper.c runtime/server/timekeeper.h \
	runtime/server/tournament.c runtime/server/tournament.h \
	runtime/server/watchdog.c runtime/server/watchdog.h \
	runtime/server/window.c runtime/server/window.h \
	runtime/starpu/cuda.h \
	runtime/starpu/cuts.c runtime/starpu/cuts.h \
	runtime/starpu/layouts.c runtime/starpu/layouts.h \
	runtime/starpu/packing.c runtime/starpu/packing.h \
	runtime/starpu/shortage.c runtime/starpu/shortage.h \
	runtime/starpu/start.c runtime/starpu/start.h \
	runtime/starpu/versions.c runtime/starpu/versions.h \
	runtime/support/doorbell.c runtime/support/doorbell.h \
	runtime/support/fatal.h \
	runtime/support/mailbox.h \
	runtime/support/modules.c runtime/support/modules.h \
	runtime/support/pace.c runtime/support/pace.h \
	runtime/support/signals.c runtime/support/signals.h \
	runtime/support/symbols.c runtime/support/symbols.h \
	runtime/wire/coder.c runtime/wire/coder.h \
	runtime/wire/commands.c runtime/wire/commands.h \
	runtime/wire/network.c runtime/wire/network.h \
	runtime/wire/notices.h \
	runtime/wire/post.c runtime/wire/post.h \
	runtime/wire/runs.c runtime/wire/runs.h \
	runtime/wire/shape.h
if HAVE_CUDA
runtime_libruntime_la_SOURCES += runtime/starpu/cuda_devices.c runtime/starpu/cuda_timing.c
else
runtime_libruntime_la_SOURCES += runtime/starpu/cuda_absent.c
endif
RUNTIME_CPPFLAGS = $(AM_CPPFLAGS) $(STARPU_CFLAGS) $(MPI_CFLAGS) $(HWLOC_CFLAGS) $(CUDA_CFLAGS) $(ELF_CFLAGS)
runtime_libruntime_la_CPPFLAGS = $(RUNTIME_CPPFLAGS)
runtime_libruntime_la_LIBADD = tracing/libtrace.la $(STARPU_LIBS) $(MPI_LIBS) $(HWLOC_LIBS) $(CUDA_LIBS) $(ELF_LIBS) -ldl -lrt

lib_LTLIBRARIES += runtime/liblaneway.la
include_HEADERS += runtime/include/laneway.h runtime/include/laneway_mpi.h
runtime_liblaneway_la_SOURCES = \
	runtime/api/arguments.c runtime/api/arguments.h \
	runtime/api/codelets.c runtime/api/codelets.h \
	runtime/api/copies.c \
	runtime/api/data.c runtime/api/data.h \
	runtime/api/dependencies.c runtime/api/dependencies.h \
	runtime/api/front.c runtime/api/front.h \
	runtime/api/gates.c runtime/api/gates.h \
	runtime/api/handles.c runtime/api/handles.h \
	runtime/api/insert.c \
	runtime/api/iterations.c runtime/api/iterations.h \
	runtime/api/jobs.c runtime/api/jobs.h \
	runtime/api/lanes.c runtime/api/lanes.h \
	runtime/api/operations.c runtime/api/operations.h \
	runtime/api/outcome.c runtime/api/outcome.h \
	runtime/api/partitions.c \
	runtime/api/profiling.c runtime/api/profiling.h \
	runtime/api/reductions.c runtime/api/reductions.h \
	runtime/api/removal.c runtime/api/removal.h \
	runtime/api/rounds.c runtime/api/rounds.h \
	runtime/api/session.c \
	runtime/api/set_up.c \
	runtime/api/strays.c runtime/api/strays.h \
	runtime/api/submit.c runtime/api/submit.h \
	runtime/api/tasks.c \
	runtime/api/views.c runtime/api/views.h \
	runtime/api/workers.c runtime/api/workers.h
runtime_liblaneway_la_CPPFLAGS = $(RUNTIME_CPPFLAGS)
runtime_liblaneway_la_LIBADD = runtime/libruntime.la
runtime_liblaneway_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0:0:0 -no-undefined

# The forwarding covers the very StarPU that the build links, so a function that the list lacks is refused.
lib_LTLIBRARIES += runtime/liblaneway-starpu.la
runtime_liblaneway_starpu_la_SOURCES = runtime/forwarding/forwarding.c
runtime_liblaneway_starpu_la_LIBADD = runtime/liblaneway.la $(STARPU_LIBS) -ldl
runtime_liblaneway_starpu_la_LDFLAGS = $(runtime_liblaneway_la_LDFLAGS)
wrapdir = $(pkglibdir)
wrap_DATA = runtime/forwarding/starpu.wrap
BUILT_SOURCES += runtime/forwarding/calls.def
CLEANFILES += runtime/forwarding/calls.def $(wrap_DATA)
EXTRA_DIST += runtime/forwarding/calls.list runtime/forwarding/classify.awk doc/api.md doc/porting.md

runtime/forwarding/forwarding.lo: runtime/forwarding/calls.def
runtime/forwarding/calls.def: runtime/forwarding/classify.awk runtime/forwarding/calls.list Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	library=$$($(CC) $(LDFLAGS) -shared -o $@.so $(STARPU_LIBS) -Wl,-t | grep -o -m1 '/[^()]*libstarpu-[^()]*') && \
	$(NM) -D --defined-only "$$library" | $(AWK) -f $(wordlist 1,2,$^) - >$@.new && \
	grep -q FORWARD $@.new && rm $@.so && mv $@.new $@
runtime/forwarding/starpu.wrap: runtime/forwarding/calls.def
	$(AM_V_GEN)sed 's/^[A-Z]*(\([^,)]*\).*/--wrap=\1/' $< >$@

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = runtime/laneway.pc runtime/laneway-starpu.pc

bin_PROGRAMS += runtime/laneway-lanes
dist_man_MANS += doc/man/laneway-lanes.1
runtime_laneway_lanes_SOURCES = runtime/lanes/main.c runtime/lanes/survey.c runtime/lanes/survey.h \
	runtime/lanes/tree.c runtime/lanes/tree.h
runtime_laneway_lanes_CPPFLAGS = $(RUNTIME_CPPFLAGS) $(JANSSON_CFLAGS)
runtime_laneway_lanes_LDADD = runtime/libruntime.la tracing/analysis/libanalysis.la $(JANSSON_LIBS)

EXTRA_DIST += README.md doc/architecture.md doc/limits.md doc/performance.md doc/settings.md traces

include tests/runtime/local.mk
include tests/server/local.mk
include tests/porting/local.mk
include tests/bench/local.mk
