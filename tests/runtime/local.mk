PROGRAM_CPPFLAGS = $(AM_CPPFLAGS) $(STARPU_CFLAGS) $(CUDA_CFLAGS)
PROGRAM_LIBS = runtime/liblaneway.la $(STARPU_LIBS) $(CUDA_LIBS)

check_PROGRAMS += tests/runtime/random-graph
tests_runtime_random_graph_SOURCES = tests/runtime/random-graph.c tests/runtime/random-kernels.c \
	tests/runtime/random-kernels.h tests/runtime/mixing.h
if HAVE_CUDA
tests_runtime_random_graph_SOURCES += tests/runtime/mixing.cu
endif
tests_runtime_random_graph_CPPFLAGS = $(PROGRAM_CPPFLAGS)
tests_runtime_random_graph_LDADD = $(PROGRAM_LIBS)

# Two builds of one program, for clients that must look kernels up by name.
check_PROGRAMS += tests/runtime/cases tests/runtime/cases-other-build
tests_runtime_cases_SOURCES = tests/runtime/cases.c tests/runtime/cases.h tests/runtime/cases-life.c tests/runtime/cases-lists.c \
	tests/runtime/cases-faults.c tests/runtime/cases-misuse.c tests/runtime/cases-mpi.c tests/runtime/cases-tasks.c
if HAVE_CUDA
tests_runtime_cases_SOURCES += tests/runtime/cases-gpu.cu
endif
tests_runtime_cases_CPPFLAGS = $(PROGRAM_CPPFLAGS) $(MPI_CFLAGS)
tests_runtime_cases_LDADD = $(PROGRAM_LIBS) $(MPI_LIBS)
tests_runtime_cases_other_build_SOURCES = $(tests_runtime_cases_SOURCES)
tests_runtime_cases_other_build_CPPFLAGS = $(tests_runtime_cases_CPPFLAGS) -DOTHER_BUILD
tests_runtime_cases_other_build_LDADD = $(tests_runtime_cases_LDADD)

check_LTLIBRARIES += tests/runtime/libnvml-mock.la
tests_runtime_libnvml_mock_la_SOURCES = tests/runtime/nvml-mock.c
tests_runtime_libnvml_mock_la_LDFLAGS = -module -avoid-version -rpath /nowhere

check_PROGRAMS += tests/runtime/teams
tests_runtime_teams_SOURCES = tests/runtime/teams.c
tests_runtime_teams_CPPFLAGS = $(PROGRAM_CPPFLAGS)
tests_runtime_teams_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
tests_runtime_teams_LDADD = $(PROGRAM_LIBS)

check_PROGRAMS += tests/runtime/example
tests_runtime_example_SOURCES = doc/examples/scale.c
tests_runtime_example_CPPFLAGS = $(PROGRAM_CPPFLAGS)
tests_runtime_example_LDADD = $(PROGRAM_LIBS)

EXTRA_DIST += tests/runtime/api.bats tests/runtime/discovery.bats tests/runtime/faults.bats \
	tests/runtime/gpu.bats tests/runtime/graphs.bats tests/runtime/hosts.bats tests/runtime/lists.bats tests/runtime/packages \
	tests/runtime/threads.bats tests/runtime/ucx.bats
