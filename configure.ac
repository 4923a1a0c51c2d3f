AC_PREREQ([2.69])
AC_INIT([Laneway], [0.1.0], [], [laneway])
AC_CONFIG_SRCDIR([runtime/include/laneway.h])
AC_CONFIG_AUX_DIR([build-aux/autotools])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_ARG_ENABLE([runtime],
  [AS_HELP_STRING([--disable-runtime], [build only laneway-top and laneway-trace, which need no MPI, StarPU or CUDA])],
  [], [enable_runtime=yes])
AC_ARG_WITH([cuda],
  [AS_HELP_STRING([--with-cuda], [fail unless CUDA lanes can be built @<:@build them if StarPU has CUDA@:>@])],
  [], [with_cuda=auto])
AC_ARG_WITH([cuda-arch],
  [AS_HELP_STRING([--with-cuda-arch=LIST],
    [GPU architectures; the first also gets PTX @<:@those of 75,80,86,89,90,100,120 that nvcc knows@:>@])])
AC_ARG_VAR([WERROR], [flags that make warnings fatal, such as -Werror])
AS_CASE([$with_cuda,$enable_runtime],
  [yes,no], [AC_MSG_ERROR([--with-cuda needs the runtime])],
  [yes,* | no,* | auto,*], [],
  [AC_MSG_ERROR([--with-cuda takes no folder: set NVCC=$with_cuda/bin/nvcc])])

AC_PROG_CC
# quickstart starts the build anew when a version has changed.
AC_SUBST([CC_VERSION], [$($CC -dumpversion)])
AC_OPENMP
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

RPATHS=
LANEWAY_OTF2
LANEWAY_LIBRARY([JANSSON], [jansson])
LANEWAY_LIBRARY([NCURSES], [ncursesw])
AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([uthash is missing: add the folder of uthash.h to CPPFLAGS])])
LANEWAY_SCOTCH
have_cmocka=yes
LANEWAY_LIBRARY([CMOCKA], [cmocka], [have_cmocka="no (cmocka is missing)"])

have_cuda=no
have_starpu_mpi=no
AS_IF([test "$enable_runtime" != no], [
  LANEWAY_LIBRARY([HWLOC], [hwloc >= 2.1])
  LANEWAY_LIBRARY([ELF], [libelf])
  LANEWAY_LIBRARY([DW], [libdw])
  LANEWAY_MPI
  LANEWAY_STARPU
  LANEWAY_CUDA
  runtime_summary="StarPU $STARPU_VERSION in $starpu_prefix, $MPI_VERSION"
])
AM_CONDITIONAL([WITH_RUNTIME], [test "$enable_runtime" != no])
AM_CONDITIONAL([HAVE_STARPU_MPI], [test $have_starpu_mpi = yes])
AM_CONDITIONAL([CAN_PRELOAD], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([HAVE_SCOTCH], [test "$have_scotch" = yes])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])
AM_CONDITIONAL([HAVE_CUDA], [test $have_cuda = yes])
AM_CONDITIONAL([HAVE_CUPTI], [test "$have_cupti" = yes])

AC_CONFIG_FILES([Makefile runtime/laneway.pc runtime/laneway-starpu.pc])
AC_OUTPUT

AC_MSG_NOTICE([$PACKAGE_STRING
  prefix:                  $prefix
  runtime:                 ${runtime_summary:-no, only laneway-top and laneway-trace}
  CUDA lanes:              ${cuda_summary:-no}
  plans with Scotch:       $have_scotch
  StarPU-MPI comparisons:  $have_starpu_mpi
  tests:                   $have_cmocka])
