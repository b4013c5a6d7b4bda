lktest_SOURCES += \
	tests/client/buffer.c \
	tests/client/census.c tests/client/census.h \
	tests/client/checkpoint.c \
	tests/client/connect.c \
	tests/client/fit_curve.c \
	tests/client/generations.c \
	tests/client/hang_up.c \
	tests/client/info.c \
	tests/client/job.c \
	tests/client/library.c \
	tests/client/lk_cuda.c \
	tests/client/object.c \
	tests/client/own_fitness.c \
	tests/client/plan.c \
	tests/client/poisson.c \
	tests/client/population.c \
	tests/client/solver.c \
	tests/client/tune.c
EXTRA_DIST += tests/client/version1.checkpoint tests/client/read_checkpoint.py tests/client/modules/fitness.c

if HAVE_CUDA
# The stub only stands in for the driver while linking.
check_PROGRAMS += cuda-mapper
cuda_mapper_SOURCES = tests/client/cuda_mapper.c
cuda_mapper_LDADD = liblk.la -L$(CUDA_LIBDIR)/stubs -lcuda
endif
# liblk hides what this one tests.
lktest_SOURCES += tests/client/uncached.c client/uncached.c
