# The N-body simulation. Its two programs share everything but their engine.
noinst_LIBRARIES = kernels/libnbody.a
kernels_libnbody_a_SOURCES = \
	kernels/bodies/bodies.c kernels/bodies/bodies.h \
	kernels/bodies/columns.c kernels/bodies/columns.h \
	kernels/bodies/fields.c kernels/bodies/fields.h \
	kernels/bodies/files.c kernels/bodies/files.h \
	kernels/bodies/lines.c kernels/bodies/lines.h \
	kernels/bodies/settings.c kernels/bodies/settings.h \
	kernels/bodies/table.c kernels/bodies/table.h \
	kernels/bodies/tipsy.c kernels/bodies/tipsy.h \
	kernels/engine/engine.h \
	kernels/force/advance.h kernels/force/attract_template.h kernels/force/bind_template.h \
	kernels/force/avx2.c kernels/force/avx512.c kernels/force/portable.c \
	kernels/force/device.h kernels/force/force.c kernels/force/force.h \
	kernels/program/input.c kernels/program/input.h \
	kernels/program/main.c \
	kernels/program/options.c kernels/program/options.h \
	kernels/program/progress.c kernels/program/progress.h \
	kernels/program/summary.c kernels/program/summary.h \
	kernels/simulation/codelets.c kernels/simulation/codelets.h \
	kernels/simulation/frame.c kernels/simulation/frame.h \
	kernels/simulation/graph.c kernels/simulation/graph.h \
	kernels/simulation/plan.c kernels/simulation/plan.h
nbody_cppflags = $(AM_CPPFLAGS) $(STARPU_CFLAGS) $(CUDA_CFLAGS)
kernels_libnbody_a_CPPFLAGS = $(nbody_cppflags) $(JANSSON_CFLAGS)
# Square roots become vector instructions only if they need not set errno.
kernels_libnbody_a_CFLAGS = $(AM_CFLAGS) -fno-math-errno
nbody_libs = kernels/libnbody.a tracing/libtrace.la $(STARPU_LIBS) $(JANSSON_LIBS) -lm
if HAVE_CUDA
kernels_libnbody_a_SOURCES += kernels/force/device.cu
nbody_libs += $(CUDA_LIBS) -lstdc++
endif

bin_PROGRAMS += kernels/laneway-nbody
kernels_laneway_nbody_SOURCES = kernels/engine/laneway.c
kernels_laneway_nbody_CPPFLAGS = $(nbody_cppflags)
kernels_laneway_nbody_LDADD = $(nbody_libs) runtime/liblaneway.la

if HAVE_STARPU_MPI
bin_PROGRAMS += kernels/laneway-nbody-mpi
kernels_laneway_nbody_mpi_SOURCES = kernels/engine/starpu_mpi.c
kernels_laneway_nbody_mpi_CPPFLAGS = $(nbody_cppflags) $(STARPU_MPI_CFLAGS) $(MPI_CFLAGS)
kernels_laneway_nbody_mpi_LDADD = $(nbody_libs) $(STARPU_MPI_LIBS) $(MPI_LIBS)
endif

include tests/nbody/local.mk
