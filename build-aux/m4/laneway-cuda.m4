# LANEWAY_CUDA: device code is built when StarPU has CUDA workers.
AC_DEFUN([LANEWAY_CUDA], [
  saved_CPPFLAGS=$CPPFLAGS
  CPPFLAGS="$CPPFLAGS $STARPU_CFLAGS"
  AC_CHECK_DECL([STARPU_USE_CUDA], [have_cuda=yes], [], [[#include <starpu_config.h>]])
  CPPFLAGS=$saved_CPPFLAGS
  AS_CASE([$with_cuda,$have_cuda],
    [yes,no], [AC_MSG_ERROR([--with-cuda: the StarPU in $starpu_prefix has no CUDA workers; ./quickstart --cuda builds one that has])],
    [no,yes], [AC_MSG_ERROR([--without-cuda: the StarPU in $starpu_prefix has CUDA workers; put another on PKG_CONFIG_PATH])],
    [*,yes], [LANEWAY_CUDA_TOOLKIT])
])

AC_DEFUN([LANEWAY_CUDA_TOOLKIT], [
  AC_ARG_VAR([NVCC], [the CUDA compiler])
  AC_ARG_VAR([NVCCFLAGS], [more flags for the CUDA compiler])
  AC_PATH_PROG([NVCC], [nvcc], [nvcc], [$PATH:${CUDA_HOME:-/usr/local/cuda}/bin])
  cuda_root=$("$srcdir/build-aux/cuda-root" "$NVCC") ||
    AC_MSG_ERROR([StarPU has CUDA workers, but the CUDA compiler ($NVCC) is missing: put it on PATH])
  CUDA_CFLAGS=-I$cuda_root/include
  CUDA_LIBS="-L$cuda_root/lib -lcudart -lstdc++"
  LANEWAY_ADOPT_FLAGS([CUDA])
  LANEWAY_CUPTI

  known=$("$NVCC" --list-gpu-arch | sed s/compute_//)
  AS_IF([test -z "$with_cuda_arch"],
    [with_cuda_arch=$(echo "$known" | grep -xE '75|80|86|89|90|100|120' | sort -n | paste -sd,)])
  for arch in $(echo "$with_cuda_arch" | tr , ' '); do
    echo "$known" | grep -qxF "${arch%@<:@af@:>@}" ||
      AC_MSG_ERROR([--with-cuda-arch: $NVCC knows $(echo $known), not $arch])
    # The oldest architecture's PTX runs on every GPU that has no code of its own here.
    AS_IF([test -z "$CUDA_GENCODE"], [code=sm_$arch,compute_$arch], [code=sm_$arch])
    CUDA_GENCODE="$CUDA_GENCODE '-gencode=arch=compute_$arch,code=@<:@$code@:>@'"
  done
  AC_SUBST([CUDA_GENCODE])
  AC_DEFINE([HAVE_CUDA], [1], [Define if StarPU has CUDA workers.])
  CUDA_VERSION=$("$NVCC" --version | sed -n 's/.*release \(@<:@0-9.@:>@*\).*/\1/p')
  AC_SUBST([CUDA_VERSION])
  cuda_summary="$CUDA_VERSION in $cuda_root, for $with_cuda_arch and PTX; CUPTI: $have_cupti"
])

# LANEWAY_CUPTI: only the headers are needed, since the library is loaded at run time. Some toolkits keep them apart.
AC_DEFUN([LANEWAY_CUPTI], [
  AS_IF([test -e "$cuda_root/../../extras/CUPTI/include/cupti.h"],
    [CUDA_CFLAGS="$CUDA_CFLAGS -isystem $cuda_root/../../extras/CUPTI/include"])
  saved_CPPFLAGS=$CPPFLAGS
  CPPFLAGS="$CPPFLAGS $CUDA_CFLAGS"
  AC_CHECK_DECL([CUPTI_ACTIVITY_ATTR_PER_THREAD_ACTIVITY_BUFFER], [have_cupti=yes], [have_cupti=no],
    [[#include <cupti.h>]])
  CPPFLAGS=$saved_CPPFLAGS
])
