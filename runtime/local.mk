# All of the runtime but the front end and the public calls, for the library, laneway-lanes and the unit tests.
noinst_LTLIBRARIES += runtime/libruntime.la
runtime_libruntime_la_SOURCES = \
	runtime/client/client.c runtime/client/client.h \
	runtime/client/executor/actions.c runtime/client/executor/actions.h \
	runtime/client/executor/blocks.c runtime/client/executor/blocks.h \
	runtime/client/executor/calls.c runtime/client/executor/calls.h \
	runtime/client/executor/carriers.c runtime/client/executor/carriers.h \
	runtime/client/executor/codelets.c runtime/client/executor/codelets.h \
	runtime/client/executor/cpu_lists.c runtime/client/executor/cpu_lists.h \
	runtime/client/executor/cuda_carriers.c runtime/client/executor/cuda_carriers.h \
	runtime/client/executor/cuda_lists.c runtime/client/executor/cuda_lists.h \
	runtime/client/executor/executor.c runtime/client/executor/executor.h \
	runtime/client/executor/faults.c runtime/client/executor/faults.h \
	runtime/client/executor/gpu_room.c runtime/client/executor/gpu_room.h \
	runtime/client/executor/holds.c runtime/client/executor/holds.h \
	runtime/client/executor/idling.c runtime/client/executor/idling.h \
	runtime/client/executor/kernels.c runtime/client/executor/kernels.h \
	runtime/client/executor/launches.c runtime/client/executor/launches.h \
	runtime/client/executor/read_backs.c runtime/client/executor/read_backs.h \
	runtime/client/executor/ready_list.c runtime/client/executor/ready_list.h \
	runtime/client/executor/replicas.c runtime/client/executor/replicas.h \
	runtime/client/executor/running_task.h \
	runtime/client/executor/scheduling.c runtime/client/executor/scheduling.h \
	runtime/client/executor/tasks.c runtime/client/executor/tasks.h \
	runtime/client/executor/throttle.c runtime/client/executor/throttle.h \
	runtime/client/executor/transfers.c runtime/client/executor/transfers.h \
	runtime/client/heartbeat.c runtime/client/heartbeat.h \
	runtime/client/memory_gauge.c runtime/client/memory_gauge.h \
	runtime/client/pager/copies.c runtime/client/pager/copies.h \
	runtime/client/pager/frees.c runtime/client/pager/frees.h \
	runtime/client/pager/pager.c runtime/client/pager/pager.h \
	runtime/client/pager/processor.h \
	runtime/discovery/alarm.c runtime/discovery/alarm.h \
	runtime/discovery/allowance.c runtime/discovery/allowance.h \
	runtime/discovery/binding.c runtime/discovery/binding.h \
	runtime/discovery/calibration.c runtime/discovery/calibration.h \
	runtime/discovery/cards.c runtime/discovery/cards.h \
	runtime/discovery/cluster.c runtime/discovery/cluster.h \
	runtime/discovery/devices.c runtime/discovery/devices.h \
	runtime/discovery/discovery.c runtime/discovery/discovery.h \
	runtime/discovery/facts.c runtime/discovery/facts.h \
	runtime/discovery/gpus.c runtime/discovery/gpus.h \
	runtime/discovery/host.c runtime/discovery/host.h \
	runtime/discovery/lanes.c runtime/discovery/lanes.h \
	runtime/discovery/links.c runtime/discovery/links.h \
	runtime/discovery/gpu_trial.c runtime/discovery/gpu_trial.h \
	runtime/discovery/neighbours.c runtime/discovery/neighbours.h \
	runtime/discovery/openmp.c runtime/discovery/openmp.h \
	runtime/discovery/peak.c runtime/discovery/peak.h \
	runtime/discovery/problems.c runtime/discovery/problems.h \
	runtime/discovery/roster.c runtime/discovery/roster.h \
	runtime/discovery/settings.c runtime/discovery/settings.h \
	runtime/discovery/share.c runtime/discovery/share.h \
	runtime/discovery/site.h \
	runtime/discovery/sockets.c runtime/discovery/sockets.h \
	runtime/discovery/spaces.c runtime/discovery/spaces.h \
	runtime/discovery/threading.c runtime/discovery/threading.h \
	runtime/process/arena.c runtime/process/arena.h \
	runtime/process/prefault.c runtime/process/prefault.h \
	runtime/process/core_meter.c runtime/process/core_meter.h \
	runtime/process/host_load.c runtime/process/host_load.h \
	runtime/process/imports.c runtime/process/imports.h \
	runtime/process/mappings.c runtime/process/mappings.h \
	runtime/process/side_stack.c runtime/process/side_stack.h \
	runtime/process/source_lines.c runtime/process/source_lines.h \
	runtime/process/stalls.c runtime/process/stalls.h \
	runtime/process/state.c runtime/process/state.h \
	runtime/protocol/coder.c runtime/protocol/coder.h \
	runtime/protocol/commands.h \
	runtime/protocol/globals.c runtime/protocol/globals.h \
	runtime/protocol/loading.c runtime/protocol/loading.h \
	runtime/protocol/modules.c runtime/protocol/modules.h \
	runtime/protocol/notices.h \
	runtime/protocol/paging.h \
	runtime/protocol/runs.c runtime/protocol/runs.h \
	runtime/protocol/shape.h \
	runtime/protocol/stream.c runtime/protocol/stream.h \
	runtime/protocol/symbols.c runtime/protocol/symbols.h \
	runtime/protocol/task_codec.c runtime/protocol/task_codec.h \
	runtime/server/datum.h \
	runtime/server/directory.c runtime/server/directory.h \
	runtime/server/engine/early_return.c runtime/server/engine/early_return.h \
	runtime/server/engine/engine.c runtime/server/engine/engine.h \
	runtime/server/engine/eviction.c runtime/server/engine/eviction.h \
	runtime/server/engine/in_place.c runtime/server/engine/in_place.h \
	runtime/server/engine/movement.c runtime/server/engine/movement.h \
	runtime/server/engine/moves.c runtime/server/engine/moves.h \
	runtime/server/engine/mpi_tags.c runtime/server/engine/mpi_tags.h \
	runtime/server/engine/order.c runtime/server/engine/order.h \
	runtime/server/engine/outbox.c runtime/server/engine/outbox.h \
	runtime/server/engine/placing.c runtime/server/engine/placing.h \
	runtime/server/engine/producers.c runtime/server/engine/producers.h \
	runtime/server/engine/spill.c runtime/server/engine/spill.h \
	runtime/server/engine/state.h \
	runtime/server/engine/stores.c runtime/server/engine/stores.h \
	runtime/server/engine/syncs.c runtime/server/engine/syncs.h \
	runtime/server/engine/window.c runtime/server/engine/window.h \
	runtime/server/inbox.c runtime/server/inbox.h \
	runtime/server/monitoring/clock_sync.c runtime/server/monitoring/clock_sync.h \
	runtime/server/monitoring/recorder.c runtime/server/monitoring/recorder.h \
	runtime/server/monitoring/trace.c runtime/server/monitoring/trace.h \
	runtime/server/monitoring/watchdog.c runtime/server/monitoring/watchdog.h \
	runtime/server/operation.h \
	runtime/server/pages.c runtime/server/pages.h \
	runtime/server/server.c runtime/server/server.h \
	runtime/starpu/allocations.c runtime/starpu/allocations.h \
	runtime/starpu/cuda.h \
	runtime/starpu/cuts.c runtime/starpu/cuts.h \
	runtime/starpu/lane_threads.h \
	runtime/starpu/layouts.c runtime/starpu/layouts.h \
	runtime/starpu/nvml.c runtime/starpu/nvml.h \
	runtime/starpu/packing.c runtime/starpu/packing.h \
	runtime/starpu/sharing.c runtime/starpu/sharing.h \
	runtime/starpu/start.c runtime/starpu/start.h \
	runtime/starpu/versions.c runtime/starpu/versions.h \
	runtime/transport/bulk/bulk.c runtime/transport/bulk/bulk.h \
	runtime/transport/bulk/copiers.c runtime/transport/bulk/copiers.h \
	runtime/transport/bulk/cross_memory.c runtime/transport/bulk/cross_memory.h \
	runtime/transport/bulk/receiver.c runtime/transport/bulk/receiver.h \
	runtime/transport/bulk/sender.c runtime/transport/bulk/sender.h \
	runtime/transport/bulk/staging.c runtime/transport/bulk/staging.h \
	runtime/transport/bulk/state.c runtime/transport/bulk/state.h \
	runtime/transport/communicators.c runtime/transport/communicators.h \
	runtime/transport/datatypes.c runtime/transport/datatypes.h \
	runtime/transport/network.c runtime/transport/network.h \
	runtime/transport/pace.c runtime/transport/pace.h \
	runtime/transport/requests.c runtime/transport/requests.h \
	runtime/transport/transfer.h \
	runtime/transport/transport.c runtime/transport/transport.h
if HAVE_CUDA
runtime_libruntime_la_SOURCES += runtime/starpu/cuda_copies.c runtime/starpu/cuda_devices.c \
	runtime/starpu/cuda_spans.c runtime/starpu/cuda_timing.c runtime/starpu/cuda_timing.h runtime/starpu/kernel_watch.h
if HAVE_CUPTI
runtime_libruntime_la_SOURCES += runtime/starpu/kernel_watch.c
else
runtime_libruntime_la_SOURCES += runtime/starpu/kernel_watch_absent.c
endif
else
runtime_libruntime_la_SOURCES += runtime/starpu/cuda_absent.c
endif
RUNTIME_CPPFLAGS = $(AM_CPPFLAGS) $(STARPU_CFLAGS) $(MPI_CFLAGS) $(HWLOC_CFLAGS) $(CUDA_CFLAGS) $(ELF_CFLAGS) \
	$(DW_CFLAGS)
runtime_libruntime_la_CPPFLAGS = $(RUNTIME_CPPFLAGS)
runtime_libruntime_la_LIBADD = placement/libplacement.la tracing/store/libstore.la $(STARPU_LIBS) $(MPI_LIBS) $(HWLOC_LIBS) $(CUDA_LIBS) $(DW_LIBS) $(ELF_LIBS) -ldl -lrt

include runtime/frontend/local.mk
include runtime/api/local.mk

bin_PROGRAMS += runtime/laneway-lanes
dist_man_MANS += doc/man/laneway-lanes.1
runtime_laneway_lanes_SOURCES = \
	runtime/tools/lanes/doctor.c runtime/tools/lanes/doctor.h \
	runtime/tools/lanes/main.c \
	runtime/tools/lanes/survey.c runtime/tools/lanes/survey.h \
	runtime/tools/lanes/tree.c runtime/tools/lanes/tree.h
runtime_laneway_lanes_CPPFLAGS = $(RUNTIME_CPPFLAGS) $(JANSSON_CFLAGS)
runtime_laneway_lanes_LDFLAGS = $(AM_LDFLAGS) $(KEEP_STARPU)
runtime_laneway_lanes_LDADD = runtime/libruntime.la tracing/analysis/libanalysis.la $(JANSSON_LIBS)

EXTRA_DIST += README.md doc/architecture.md doc/limits.md doc/performance.md doc/placement.md doc/pointers.md doc/settings.md doc/short-tasks.md traces

include tests/runtime/local.mk
include tests/frontend/local.mk
include tests/server/local.mk
include tests/porting/local.mk
include tests/libraries/local.mk
include tests/property/local.mk
include tests/simulated/local.mk
include tests/bench/local.mk
include tests/bulk/local.mk
