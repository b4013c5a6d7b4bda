lktest_SOURCES += tests/kernels/plans.c tests/kernels/sample.c tests/kernels/sample.h tests/kernels/sequencer.c \
	tests/kernels/spmv.c tests/kernels/vectors.c
