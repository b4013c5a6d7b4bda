if HAVE_CHECK
check_PROGRAMS = lktest
TESTS = lktest
TESTS_ENVIRONMENT = LK_TEST_FILES=$(abs_srcdir)/tests \
	LK_TEST_DATA=$${LK_TEST_DATA:-$(abs_srcdir)/../shared/data}

lktest_SOURCES = \
	tests/support/client.c tests/support/client.h \
	tests/support/process.c tests/support/process.h \
	tests/support/runner.c tests/support/runner.h
lktest_LDADD = liblk.la $(DAEMON_LIBS) $(CHECK_LIBS) -ldl -lm

include tests/protocol/Makefile.inc
include tests/kernels/Makefile.inc
include tests/daemon/Makefile.inc
include tests/daemon/scheduler/Makefile.inc
include tests/daemon/service/Makefile.inc
include tests/bench/Makefile.inc
include tests/client/Makefile.inc
include tests/client/formats/Makefile.inc
include tests/client/lkctl/Makefile.inc
include tests/client/python/Makefile.inc
include tests/fuzz/Makefile.inc
include tests/abuse/Makefile.inc
include tests/limits/Makefile.inc
include tests/frozen/Makefile.inc
include tests/manual/Makefile.inc
endif
