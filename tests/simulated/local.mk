if HAVE_CUDA
check_LTLIBRARIES += tests/simulated/libsimulator.la
tests_simulated_libsimulator_la_SOURCES = tests/simulated/copies.c tests/simulated/devices.c tests/simulated/host.c \
	tests/simulated/kernels.c tests/simulated/memory.c tests/simulated/nvml.c tests/simulated/simulator.h \
	tests/simulated/streams.c
if HAVE_CUPTI
tests_simulated_libsimulator_la_SOURCES += tests/simulated/cupti.c
else
tests_simulated_libsimulator_la_SOURCES += tests/simulated/cupti_absent.c
endif
tests_simulated_libsimulator_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CFLAGS)
tests_simulated_libsimulator_la_LDFLAGS = -module -avoid-version -rpath /nowhere

check_PROGRAMS += tests/simulated/sparse
tests_simulated_sparse_SOURCES = tests/simulated/sparse.c
tests_simulated_sparse_CPPFLAGS = $(PROGRAM_CPPFLAGS)
tests_simulated_sparse_LDADD = $(PROGRAM_LIBS)
endif

EXTRA_DIST += tests/simulated/host_kernel.h tests/simulated/discovery.bats tests/simulated/programs.bats tests/support/simulated.bash
