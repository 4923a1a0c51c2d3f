# LANEWAY_STARPU: finds the newest StarPU and the StarPU-MPI that goes with it.
AC_DEFUN([LANEWAY_STARPU], [
  PKG_CHECK_EXISTS([starpu-1.4], [STARPU_SERIES=1.4], [STARPU_SERIES=1.3])
  AC_SUBST([STARPU_SERIES])
  PKG_CHECK_MODULES([STARPU], [starpu-$STARPU_SERIES])
  PKG_CHECK_MODULES([STARPU_MPI], [starpumpi-$STARPU_SERIES], [have_starpu_mpi=yes], [have_starpu_mpi=no])
  AM_CONDITIONAL([HAVE_STARPU_MPI], [test $have_starpu_mpi = yes])
])
