if HAVE_CHECK
check_PROGRAMS = lktest
TESTS = lktest
AM_TESTS_ENVIRONMENT = export LK_TEST_FILES=$(abs_srcdir)/tests \
	LK_TEST_DATA=$${LK_TEST_DATA:-$(abs_srcdir)/../shared/data};

lktest_SOURCES = \
	tests/support/process.c tests/support/process.h \
	tests/support/runner.c tests/support/runner.h
lktest_LDADD = $(CHECK_LIBS) -lm

include tests/client/formats/Makefile.inc
include tests/client/lkctl/Makefile.inc
endif
