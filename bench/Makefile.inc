bin_PROGRAMS += lkbench
lkbench_SOURCES = bench/alone.c bench/bench.h bench/cases.c bench/cases.h bench/control.c bench/control.h \
	bench/daemon.c bench/daemon.h bench/empty.c bench/evolution.c bench/evolution.h bench/generations.c \
	bench/isolation.c bench/main.c bench/measure.c bench/methods.c bench/metrics.c bench/module.c bench/module.h \
	bench/neighbour.c bench/neighbour.h bench/options.c bench/options.h bench/pause.c bench/peers.h \
	bench/population.c bench/population.h bench/pose.h bench/pose_array.c bench/pose_bodies.c bench/pose_grid.c \
	bench/pose_kernel.c bench/pose_population.c bench/pose_product.c bench/pose_search.c bench/pose_system.c \
	bench/problem.c bench/problem.h bench/quality.c bench/recipes.c bench/recipes.h bench/report.c bench/report.h \
	bench/resize.c bench/shared_matrix.c bench/slowdown.c bench/sorting.c bench/stage.c bench/stage.h bench/tally.h \
	bench/task.c bench/task.h bench/workload.c bench/workload.h
lkbench_LDADD = liblk.la libformats.a libprotocol.la $(FORMATS_LIBS) $(JANSSON_LIBS) -lm
EXTRA_DIST += bench/publish.py
EXTRA_DIST += $(BENCH_MODULES) bench/contest.cu bench/cub.cu bench/cublas.cuh bench/cufft.cu bench/cusparse.cu \
	bench/fold.cuh bench/fused.cuh bench/geam.cu bench/gemm.cu bench/gemv.cu bench/genetic.cu bench/gradients.cu \
	bench/green.cu bench/green.cuh bench/grid.cuh bench/kernel.cu bench/launch.cu bench/leapfrog.cuh bench/level.cuh \
	bench/levels.cu bench/loaded.cu bench/nbody.cu bench/overlap.cuh bench/peer.cu bench/peer.cuh bench/placed.cu \
	bench/placed.cuh bench/ranking.cuh bench/refold.cuh bench/saxpy.cu bench/stages.cuh

BENCH_MODULES = bench/modules/hungry.c bench/modules/limiter.c
bench/module.$(OBJEXT): $(BENCH_MODULES)

if HAVE_CUDA
PEER_OBJECTS = bench/contest.o bench/cub.o bench/cufft.o bench/cusparse.o bench/geam.o bench/gemm.o bench/gemv.o \
	bench/genetic.o bench/gradients.o bench/green.o bench/kernel.o bench/launch.o bench/levels.o bench/loaded.o \
	bench/nbody.o bench/peer.o bench/placed.o bench/saxpy.o
noinst_LIBRARIES += libpeers.a
libpeers_a_SOURCES =
libpeers_a_LIBADD = $(PEER_OBJECTS)
lkbench_LDADD += libpeers.a -L$(CUDA_LIBDIR) -lcusparse -lcublas -lcufft -lcudart_static -lstdc++ -ldl -lrt
lkbench_LDFLAGS = $(AM_LDFLAGS) -R$(CUDA_LIBDIR)

.cu.o:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(CUDA_COMPILE) -I$(srcdir)/protocol -I$(srcdir)/kernels/own -c -o $@ $<

-include $(PEER_OBJECTS:=.d)
CLEANFILES += $(PEER_OBJECTS) $(PEER_OBJECTS:=.d)
else
lkbench_SOURCES += bench/no_peers.c
endif
