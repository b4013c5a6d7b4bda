lktest_SOURCES += tests/kernels/arcs.c tests/kernels/arcs.h tests/kernels/bfs.c tests/kernels/graph.c \
	tests/kernels/conversion.c tests/kernels/host_maker.c tests/kernels/host_maker.h \
	tests/kernels/layouts.c tests/kernels/plans.c tests/kernels/sample.c tests/kernels/sample.h \
	tests/kernels/poisson.c tests/kernels/poisson_known.c tests/kernels/poisson_plans.c \
	tests/kernels/stencil.c tests/kernels/stencil.h tests/kernels/trial.c tests/kernels/trial.h \
	tests/kernels/rig.c tests/kernels/rig.h tests/kernels/series.c \
	tests/kernels/sequencer.c tests/kernels/shapes.c tests/kernels/shapes.h \
	tests/kernels/spmv.c tests/kernels/triplets.c tests/kernels/triplets.h \
	tests/kernels/values.c tests/kernels/vectors.c
lktest_SOURCES += tests/kernels/ga_fitness.c tests/kernels/ga_genomes.c \
	tests/kernels/ga_herd.c tests/kernels/ga_herd.h tests/kernels/ga_jobs.c tests/kernels/ga_known.c \
	tests/kernels/ga_operators.c tests/kernels/ga_ranking.c tests/kernels/ga_refusals.c \
	tests/kernels/ga_tours.c
lktest_SOURCES += tests/kernels/axpy.c tests/kernels/cg.c tests/kernels/chains.c tests/kernels/formulas.c \
	tests/kernels/own.c tests/kernels/steps.c tests/kernels/steps.h
lktest_SOURCES += tests/kernels/nbody.c tests/kernels/scribble.c tests/kernels/sort.c tests/kernels/transpose.c
EXTRA_DIST += tests/kernels/modules/constants.c tests/kernels/modules/samples.c
