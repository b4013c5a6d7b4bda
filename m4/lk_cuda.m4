# LK_CUDA: finds nvcc and the toolkit around it. Sets the conditional and the macro HAVE_CUDA, and
# substitutes NVCC, CUDA_CPPFLAGS, CUDA_LIBDIR and CUDA_GENCODE.
AC_DEFUN([LK_CUDA], [
AC_ARG_WITH([cuda],
    [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [build the CUDA back end (default: if nvcc is found)])],
    [], [with_cuda=auto])
AC_ARG_WITH([cuda-archs],
    [AS_HELP_STRING([--with-cuda-archs=LIST], [compute capabilities, such as 80,90 (default: each family from 75 up)])])
AC_ARG_VAR([NVCCFLAGS], [further flags for nvcc])

AS_CASE([$with_cuda],
    [no], [NVCC=],
    [yes|auto], [AC_PATH_PROG([NVCC], [nvcc], [], [$PATH:/usr/local/cuda/bin])],
    [AC_PATH_PROG([NVCC], [nvcc], [], [$with_cuda/bin])])
AS_IF([test -n "$NVCC"], [
    lk_cuda_version=`"$NVCC" --version | sed -n 's/.*release \([[0-9.]]*\),.*/\1/p'`
    AS_VERSION_COMPARE([$lk_cuda_version], [12.2],
        [AC_MSG_WARN([CUDA $lk_cuda_version is too old: lkd needs 12.2]); NVCC=])
])
AS_IF([test -z "$NVCC" && test "$with_cuda" != no && test "$with_cuda" != auto],
    [AC_MSG_ERROR([no nvcc of CUDA 12.2 or newer; give --with-cuda=DIR or --without-cuda])])

AS_IF([test -n "$NVCC"], [
    lk_cuda_bin=`dirname "$(readlink -f "$NVCC")"`
    lk_cuda_home=`dirname "$lk_cuda_bin"`
    dnl A distribution's toolkit has its headers in /usr/include, where -isystem would upset their order.
    AS_IF([test "$lk_cuda_home" != /usr], [CUDA_CPPFLAGS="-isystem $lk_cuda_home/include"])
    CUDA_LIBDIR=$lk_cuda_home/lib64
    dnl Code for X.0 runs on every X.y, except on Jetson Orin (8.7).
    AS_IF([test -z "$with_cuda_archs"],
        [with_cuda_archs=`"$NVCC" --list-gpu-code | sed -En 's/^sm_(75|87|[[89]]0|1[[0-9]]0)$/\1/p'`])
    for lk_arch in `echo "$with_cuda_archs" | tr , ' '`; do
        CUDA_GENCODE="$CUDA_GENCODE -gencode arch=compute_$lk_arch,code=sm_$lk_arch"
    done
    AC_DEFINE_UNQUOTED([BUILT_ARCHITECTURE], [$lk_arch], [One of the compute capabilities, for tests without a GPU.])
    AC_DEFINE([HAVE_CUDA], [1], [Define to build the CUDA back end.])
])
AC_SUBST([CUDA_CPPFLAGS])
AC_SUBST([CUDA_LIBDIR])
AC_SUBST([CUDA_GENCODE])
AM_CONDITIONAL([HAVE_CUDA], [test -n "$NVCC"])
])
