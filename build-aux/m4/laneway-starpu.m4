# LANEWAY_STARPU: finds the newest StarPU and the StarPU-MPI that goes with it.
AC_DEFUN([LANEWAY_STARPU], [
  PKG_CHECK_EXISTS([starpu-1.4], [STARPU_SERIES=1.4], [STARPU_SERIES=1.3])
  LANEWAY_LIBRARY([STARPU], [starpu-$STARPU_SERIES],
    [AC_MSG_ERROR([StarPU 1.3 or 1.4 is missing: put it on PKG_CONFIG_PATH, or use --disable-runtime for the tools alone])])
  have_starpu_mpi=yes
  LANEWAY_LIBRARY([STARPU_MPI], [starpumpi-$STARPU_SERIES], [have_starpu_mpi=no])
  starpu_prefix=$($PKG_CONFIG --variable=prefix starpu-$STARPU_SERIES)
  AC_SUBST([STARPU_SERIES])
  AC_SUBST([STARPU_RPATH])
])
