lktest_SOURCES += \
	client/lkctl/histogram.c \
	tests/client/lkctl/latency.c \
	tests/client/lkctl/lkctl.c tests/client/lkctl/lkctl.h \
	tests/client/lkctl/matrices.c \
	tests/client/lkctl/state.c \
	tests/client/lkctl/submit.c \
	tests/client/lkctl/usage.c
lktest_LDADD += $(JANSSON_LIBS)
