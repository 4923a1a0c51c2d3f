# LANEWAY_CUDA: device code is built when StarPU has CUDA workers.
AC_DEFUN([LANEWAY_CUDA], [
  AC_ARG_WITH([cuda-arch],
    [AS_HELP_STRING([--with-cuda-arch=LIST], [GPU architectures; the last also gets PTX @<:@75,80,86,89,90@:>@])],
    [], [with_cuda_arch=75,80,86,89,90])
  saved_CPPFLAGS=$CPPFLAGS
  CPPFLAGS="$CPPFLAGS $STARPU_CFLAGS"
  AC_CHECK_DECL([STARPU_USE_CUDA], [have_cuda=yes], [have_cuda=no], [[#include <starpu_config.h>]])
  CPPFLAGS=$saved_CPPFLAGS
  AS_IF([test $have_cuda = yes], [
    AC_PATH_PROG([NVCC], [nvcc])
    cuda_root=$(dirname "$(dirname "$NVCC")")
    CUDA_CFLAGS="-isystem $cuda_root/include"
    CUDA_LIBS="-L$cuda_root/lib64 -lcudart"
    for arch in $(echo "$with_cuda_arch" | tr , ' '); do
      CUDA_GENCODE="$CUDA_GENCODE -gencode=arch=compute_$arch,code=sm_$arch"
    done
    CUDA_GENCODE="$CUDA_GENCODE -gencode=arch=compute_$arch,code=compute_$arch"
  ])
  AC_SUBST([CUDA_CFLAGS])
  AC_SUBST([CUDA_LIBS])
  AC_SUBST([CUDA_GENCODE])
  AS_IF([test $have_cuda = yes], [AC_DEFINE([HAVE_CUDA], [1], [Define if StarPU has CUDA workers.])])
  AM_CONDITIONAL([HAVE_CUDA], [test $have_cuda = yes])
])
