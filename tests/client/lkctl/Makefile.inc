lktest_SOURCES += \
	client/lkctl/histogram.c \
	client/lkctl/progress.c \
	client/lkctl/report.c \
	client/lkctl/tally.c \
	client/lkctl/top/frame.c \
	client/lkctl/trace/lanes.c \
	tests/client/lkctl/bfs.c \
	tests/client/lkctl/cg.c \
	tests/client/lkctl/daemons.c \
	tests/client/lkctl/fit.c \
	tests/client/lkctl/frame.c \
	tests/client/lkctl/ga.c \
	tests/client/lkctl/ga_files.c \
	tests/client/lkctl/ga_jobs.c \
	tests/client/lkctl/graphs.c \
	tests/client/lkctl/grids.c \
	tests/client/lkctl/jobs.c \
	tests/client/lkctl/kernel.c \
	tests/client/lkctl/kernel_types.c \
	tests/client/lkctl/lanes.c \
	tests/client/lkctl/latency.c \
	tests/client/lkctl/lkctl.c tests/client/lkctl/lkctl.h \
	tests/client/lkctl/matrices.c \
	tests/client/lkctl/memory.c \
	tests/client/lkctl/metrics.c \
	tests/client/lkctl/module.c \
	tests/client/lkctl/nbody.c \
	tests/client/lkctl/partition.c \
	tests/client/lkctl/permute.c \
	tests/client/lkctl/poisson.c \
	tests/client/lkctl/progress.c \
	tests/client/lkctl/saxpy.c \
	tests/client/lkctl/sharing.c \
	tests/client/lkctl/sort.c \
	tests/client/lkctl/spmv.c \
	tests/client/lkctl/state.c \
	tests/client/lkctl/submit.c \
	tests/client/lkctl/tally.c \
	tests/client/lkctl/terminal.c tests/client/lkctl/terminal.h \
	tests/client/lkctl/top.c \
	tests/client/lkctl/trace.c \
	tests/client/lkctl/transpose.c \
	tests/client/lkctl/tuning.c \
	tests/client/lkctl/usage.c
lktest_LDADD += $(JANSSON_LIBS)
