lktest_SOURCES += tests/bench/cases.c tests/bench/lines.c tests/bench/lines.h tests/bench/lkbench.c \
	tests/bench/neighbours.c tests/bench/peers.c tests/bench/public_data.c tests/bench/publish.c \
	tests/bench/spreads.c bench/measure.c bench/report.c
EXTRA_DIST += tests/bench/made_up_run.json
