AC_PREREQ([2.69])
AC_INIT([Laneway], [0.1.0], [], [laneway])
AC_CONFIG_SRCDIR([runtime/include/laneway.h])
AC_CONFIG_AUX_DIR([build-aux/autotools])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT([disable-static])

PKG_CHECK_MODULES([OTF2], [otf2 >= 3.0])
PKG_CHECK_MODULES([JANSSON], [jansson])
PKG_CHECK_MODULES([NCURSES], [ncursesw])
PKG_CHECK_MODULES([HWLOC], [hwloc >= 2.0])
PKG_CHECK_MODULES([MPI], [ompi-c])
PKG_CHECK_MODULES([CMOCKA], [cmocka])
LANEWAY_STARPU
LANEWAY_CUDA

AC_ARG_VAR([WERROR], [flags that make warnings fatal, such as -Werror])

AC_CONFIG_FILES([Makefile runtime/laneway.pc])
AC_OUTPUT
