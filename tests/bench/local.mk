# The same task graphs on Laneway, on StarPU-MPI and on hand-written MPI.
graphs_sources = tests/bench/main.c tests/bench/engine.h tests/bench/graph.c tests/bench/graph.h \
	tests/bench/work.c tests/bench/work.h
if HAVE_CUDA
graphs_sources += tests/bench/work_cuda.cu
endif
task_sources = $(graphs_sources) tests/bench/engine_tasks.c tests/bench/runtime.h
graphs_libs = common/libcommon.la $(STARPU_LIBS) $(CUDA_LIBS)

check_PROGRAMS += tests/bench/graphs-laneway
tests_bench_graphs_laneway_SOURCES = $(task_sources) tests/bench/runtime_laneway.c
tests_bench_graphs_laneway_CPPFLAGS = $(AM_CPPFLAGS) $(STARPU_CFLAGS)
tests_bench_graphs_laneway_LDADD = runtime/liblaneway.la $(graphs_libs)

check_PROGRAMS += tests/bench/graphs-mpi
tests_bench_graphs_mpi_SOURCES = $(graphs_sources) tests/bench/engine_mpi.c
tests_bench_graphs_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(STARPU_CFLAGS) $(MPI_CFLAGS)
tests_bench_graphs_mpi_LDADD = $(MPI_LIBS) $(graphs_libs)

if HAVE_STARPU_MPI
check_PROGRAMS += tests/bench/graphs-starpu-mpi
tests_bench_graphs_starpu_mpi_SOURCES = $(task_sources) tests/bench/runtime_starpu_mpi.c
tests_bench_graphs_starpu_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(STARPU_MPI_CFLAGS) $(MPI_CFLAGS)
tests_bench_graphs_starpu_mpi_LDADD = $(STARPU_MPI_LIBS) $(MPI_LIBS) $(graphs_libs)

benchmarks += bench-graphs
bench-graphs: tests/bench/graphs-laneway tests/bench/graphs-starpu-mpi tests/bench/graphs-mpi
	$(srcdir)/tests/bench/compare $(BENCHFLAGS)
endif

EXTRA_DIST += tests/bench/compare tests/bench/graphs.bats
