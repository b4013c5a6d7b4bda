AC_INIT([lkd], [1.0.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects serial-tests -Wall -Wno-portability tar-ustar])
AM_SILENT_RULES([yes])

AC_PROG_CC
: "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR
LT_INIT([disable-static])
LK_CUDA

PKG_CHECK_MODULES([UV], [libuv >= 1.40])
PKG_CHECK_MODULES([MSGPACK], [msgpack-c], [], [PKG_CHECK_MODULES([MSGPACK], [msgpack])])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.13])
PKG_CHECK_MODULES([FORMATS], [zlib libarchive >= 3.3 libpng >= 1.6])
PKG_CHECK_MODULES([SERVICE], [libsystemd inih])
AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([uthash.h is missing (Debian: uthash-dev)])])
AC_CHECK_HEADER([Random123/philox.h], [], [AC_MSG_ERROR([Random123 is missing (Debian: librandom123-dev)])])

AC_ARG_WITH([bench],
    [AS_HELP_STRING([--without-bench], [leave out lkbench, which links CUDA's libraries, and the tests, which run it])])
AM_CONDITIONAL([WITH_BENCH], [test "$with_bench" != no])
AS_IF([test "$with_bench" = no], [have_check=no],
    [PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check=no])])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

WARNINGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [
    WARNINGS="$WARNINGS -Werror"
    NVCC_WARNINGS="-Werror all-warnings"
])
AC_SUBST([WARNINGS])
AC_SUBST([NVCC_WARNINGS])

AC_ARG_WITH([sanitizer],
    [AS_HELP_STRING([--with-sanitizer=LIST], [build with -fsanitize=LIST: address,undefined or thread])],
    [SANITIZE="-fsanitize=$withval -fno-sanitize-recover=all -fno-omit-frame-pointer"])
dnl GCC warns that ThreadSanitizer ignores fences. Ours only order sleeping and waking, never data.
AS_IF([test "$with_sanitizer" = thread], [SANITIZE="$SANITIZE -Wno-tsan"])
AC_ARG_ENABLE([fuzzing], [AS_HELP_STRING([--enable-fuzzing], [instrument all for libFuzzer, which needs CC=clang])])
dnl Clang warns of each `omp simd` loop that the instrumentation keeps scalar.
AS_IF([test "$enable_fuzzing" = yes], [SANITIZE="$SANITIZE -fsanitize=fuzzer-no-link -Wno-pass-failed"])
AM_CONDITIONAL([FUZZING], [test "$enable_fuzzing" = yes])
AC_SUBST([SANITIZE])

AC_ARG_VAR([unitdir], [where systemd's units go (default: PREFIX/lib/systemd/system)])
AS_IF([test -z "$unitdir"], [unitdir='${prefix}/lib/systemd/system'])

AC_CONFIG_FILES([Makefile client/lk.pc])
AC_OUTPUT
AC_MSG_NOTICE([CUDA back end: ${NVCC:-no}; tests: $have_check])
