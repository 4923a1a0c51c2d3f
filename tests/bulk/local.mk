# One StarPU program that moves much data, with the forwarding and without.
check_PROGRAMS += tests/bulk/bulk tests/bulk/bulk-plain tests/bulk/bare-mpi
tests_bulk_bulk_plain_SOURCES = tests/bulk/bulk.c tests/bulk/bulk.h tests/bulk/flow.c tests/bulk/kernels.c \
	tests/bulk/limits.c tests/bulk/loop.c tests/bulk/product.c
tests_bulk_bulk_plain_CPPFLAGS = $(PROGRAM_CPPFLAGS)
tests_bulk_bulk_plain_LDADD = common/libcommon.la $(STARPU_LIBS) $(CUDA_LIBS)
if HAVE_CUDA
tests_bulk_bulk_plain_LDADD += -lcublas
endif
tests_bulk_bulk_SOURCES =
tests_bulk_bulk_LDFLAGS = $(AM_LDFLAGS) -Wl,@runtime/api/forwarding/starpu.wrap
tests_bulk_bulk_LDADD = $(tests_bulk_bulk_plain_OBJECTS) runtime/liblaneway-starpu.la runtime/liblaneway.la \
	$(tests_bulk_bulk_plain_LDADD)
EXTRA_tests_bulk_bulk_DEPENDENCIES = $(tests_bulk_bulk_plain_OBJECTS) runtime/api/forwarding/starpu.wrap

tests_bulk_bare_mpi_SOURCES = tests/bulk/bare-mpi.c
tests_bulk_bare_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
tests_bulk_bare_mpi_LDADD = common/libcommon.la $(MPI_LIBS)

unit_tests += tests/bulk/allowance-test
tests_bulk_allowance_test_SOURCES = tests/bulk/allowance-test.c
tests_bulk_allowance_test_CPPFLAGS = $(SERVER_TEST_CPPFLAGS)
tests_bulk_allowance_test_LDADD = $(SERVER_TEST_LIBS)

EXTRA_DIST += tests/bulk/benchmark tests/bulk/bulk.bats doc/data.md

benchmarks += bench-bulk
bench-bulk: all tests/bulk/bulk tests/bulk/bulk-plain tests/bulk/bare-mpi tests/tracing/print-events
	BUILD_DIR=$(abs_builddir) $(srcdir)/tests/bulk/benchmark $(BENCHFLAGS)
