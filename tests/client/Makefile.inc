lktest_SOURCES += \
	tests/client/buffer.c \
	tests/client/connect.c \
	tests/client/info.c \
	tests/client/job.c \
	tests/client/library.c \
	tests/client/object.c \
	tests/client/poisson.c \
	tests/client/solver.c \
	tests/client/tune.c
