check_PROGRAMS += lkabuse
lkabuse_SOURCES = bench/daemon.c bench/measure.c tests/abuse/abuse.h tests/abuse/holdings.c tests/abuse/holdings.h \
	tests/abuse/kinds.c tests/abuse/main.c tests/abuse/manners.c tests/abuse/manners.h tests/abuse/processes.c \
	tests/abuse/processes.h tests/abuse/rude.c tests/abuse/sabotage.c tests/abuse/sabotage.h tests/abuse/soak.c \
	tests/abuse/user.c tests/abuse/user.h tests/abuse/work.c tests/abuse/work.h tests/abuse/work_kinds.c
lkabuse_LDADD = liblk.la libprotocol.la -lm

lktest_SOURCES += tests/abuse/exhaustion.c tests/abuse/lkabuse.c
EXTRA_DIST += tests/abuse/sanitize
