lktest_SOURCES += tests/bench/lkbench.c
