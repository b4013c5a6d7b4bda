check_LIBRARIES = libfuzz.a
libfuzz_a_SOURCES = \
	tests/fuzz/caller.c tests/fuzz/caller.h tests/fuzz/files.c tests/fuzz/files.h tests/fuzz/host.c \
	tests/fuzz/host.h tests/fuzz/mutate.c tests/fuzz/mutate.h tests/fuzz/notation.c tests/fuzz/notation.h \
	tests/fuzz/packed.c tests/fuzz/readers.c tests/fuzz/requests.c tests/fuzz/settings.c tests/fuzz/targets.c \
	tests/fuzz/targets.h
# libFuzzer is to follow the product's branches, not these.
libfuzz_a_CFLAGS = $(filter-out -fsanitize=fuzzer-no-link,$(AM_CFLAGS))
FUZZ_LKCTL = client/lkctl/tuning.c client/lkctl/values.c
FUZZ_LIBS = libfuzz.a liblk.la libformats.a $(DAEMON_LIBS) $(UV_LIBS) $(FORMATS_LIBS) $(JANSSON_LIBS)

check_PROGRAMS += lkreplay
lkreplay_SOURCES = tests/fuzz/replay.c $(FUZZ_LKCTL)
lkreplay_LDADD = $(FUZZ_LIBS)

if FUZZING
check_PROGRAMS += lkfuzz
lkfuzz_SOURCES = tests/fuzz/libfuzzer.c $(FUZZ_LKCTL)
lkfuzz_LDADD = $(FUZZ_LIBS)
lkfuzz_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer
endif

lktest_SOURCES += tests/fuzz/suite.c
EXTRA_DIST += tests/fuzz/inputs tests/fuzz/run
