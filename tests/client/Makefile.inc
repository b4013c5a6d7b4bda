lktest_SOURCES += \
	tests/client/buffer.c \
	tests/client/census.c tests/client/census.h \
	tests/client/checkpoint.c \
	tests/client/connect.c \
	tests/client/fit_curve.c \
	tests/client/generations.c \
	tests/client/info.c \
	tests/client/job.c \
	tests/client/library.c \
	tests/client/object.c \
	tests/client/own_fitness.c \
	tests/client/poisson.c \
	tests/client/population.c \
	tests/client/solver.c \
	tests/client/tune.c \
	tests/client/tutorial.c
EXTRA_DIST += tests/client/version1.checkpoint tests/client/read_checkpoint.py tests/client/modules/fitness.c
