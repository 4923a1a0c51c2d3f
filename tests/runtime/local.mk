PROGRAM_CPPFLAGS = $(AM_CPPFLAGS) $(STARPU_CFLAGS) $(CUDA_CFLAGS)
PROGRAM_LIBS = runtime/liblaneway.la $(STARPU_LIBS) $(CUDA_LIBS)

check_PROGRAMS += tests/runtime/random-graph
tests_runtime_random_graph_SOURCES = tests/runtime/random-graph.c tests/runtime/mixing.h
if HAVE_CUDA
tests_runtime_random_graph_SOURCES += tests/runtime/mixing.cu
endif
tests_runtime_random_graph_CPPFLAGS = $(PROGRAM_CPPFLAGS)
tests_runtime_random_graph_LDADD = $(PROGRAM_LIBS)
