lktest_SOURCES += tests/frozen/frozen.c tests/frozen/ring.c
EXTRA_DIST += tests/frozen/record $(wildcard $(srcdir)/tests/frozen/*.py $(srcdir)/tests/frozen/[0-9]*)
