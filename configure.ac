AC_INIT([loopscope], [1.0.0])
AC_CONFIG_SRCDIR([server/main.c])
AC_CONFIG_AUX_DIR([aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_RANLIB
AM_PROG_AR
AC_SYS_LARGEFILE
PKG_PROG_PKG_CONFIG

dnl ./bootstrap reads the least versions from this file, and docs/installing.md lists them.
PKG_CHECK_MODULES([DEPS], [gio-2.0 >= 2.68 libmicrohttpd >= 0.9.75 sqlite3 >= 3.37 libcjson >= 1.7.13
                           libarchive >= 3.3.3 libxml-2.0 >= 2.9 libzstd >= 1.4.0 libxxhash >= 0.8.0 zlib])
AC_DEFINE([GLIB_VERSION_MIN_REQUIRED], [GLIB_VERSION_2_68], [Later deprecations draw no warning.])
AC_DEFINE([GLIB_VERSION_MAX_ALLOWED], [GLIB_VERSION_2_68], [Later functions draw one.])
AC_SEARCH_LIBS([csv_parse], [csv], [], [AC_MSG_ERROR([libcsv is needed])])
AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([__cxa_demangle], [stdc++], [], [AC_MSG_ERROR([libstdc++ is needed to demangle names])])
AC_PATH_PROG([GLIB_COMPILE_RESOURCES], [glib-compile-resources])
AS_IF([test -z "$GLIB_COMPILE_RESOURCES"], [AC_MSG_ERROR([glib-compile-resources is needed])])

dnl The libraries' headers are not held to our warnings.
DEPS_CFLAGS=`echo " $DEPS_CFLAGS" | sed 's/ -I/ -isystem /g'`

AC_ARG_WITH([binary-analysis],
  [AS_HELP_STRING([--without-binary-analysis], [record functions only, without libelf, libdw and Zydis])],
  [], [with_binary_analysis=check])
have_binary_analysis=no
AS_IF([test "$with_binary_analysis" != no], [
  PKG_CHECK_MODULES([BINARY], [libelf libdw >= 0.171], [
    AC_CHECK_LIB([Zydis], [ZydisDecoderDecodeFull], [have_binary_analysis=yes])], [:])])
AS_IF([test "$have_binary_analysis" = yes], [
  BINARY_LIBS="$BINARY_LIBS -lZydis"
  AC_DEFINE([HAVE_BINARY_ANALYSIS], [1], [Loops are recovered from binaries.])], [
  BINARY_LIBS=
  AS_CASE([$with_binary_analysis],
    [yes], [AC_MSG_ERROR([libelf, libdw 0.171 and Zydis 4 are needed])],
    [check], [AC_MSG_WARN([without libelf, libdw 0.171 and Zydis 4, 'loopscope record' finds no loops])])])
AM_CONDITIONAL([BINARY_ANALYSIS], [test "$have_binary_analysis" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
