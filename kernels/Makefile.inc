noinst_LIBRARIES += libkernels.a
libkernels_a_SOURCES = \
	kernels/kinds.c kernels/kinds.h \
	kernels/buffer/buffer.c kernels/buffer/buffer.h \
	kernels/copy/plan.c kernels/copy/plan.h kernels/copy/step.h \
	kernels/dot/plan.c kernels/dot/step.h kernels/dot/tile.c kernels/dot/tile.h \
	kernels/fill/plan.c kernels/fill/plan.h kernels/fill/step.h \
	kernels/graph/adjacency.h kernels/graph/graph.c kernels/graph/graph.h kernels/graph/lists.c \
	kernels/graph/lists.h kernels/graph/place.c kernels/graph/place.h kernels/graph/vertex_ids.c \
	kernels/graph/vertex_ids.h \
	kernels/noop/plan.c kernels/noop/step.h \
	kernels/pattern/pattern.h kernels/pattern/read.c kernels/pattern/sort.c \
	kernels/spmv/plan.c kernels/spmv/step.h kernels/spmv/tile.c kernels/spmv/tile.h kernels/spmv/typed_tile.h \
	kernels/values/plan.c kernels/values/step.h \
	kernels/bfs/plan.c kernels/bfs/search.h kernels/bfs/step.h kernels/bfs/tile.c kernels/bfs/tile.h \
	kernels/matrix/arrange.c kernels/matrix/arrange.h kernels/matrix/cut.c kernels/matrix/cut.h \
	kernels/matrix/layout.h kernels/matrix/matrix.c kernels/matrix/matrix.h kernels/matrix/pack.c \
	kernels/matrix/pack.h kernels/matrix/panel.c kernels/matrix/panel.h \
	kernels/matrix/rank.c kernels/matrix/rank.h kernels/matrix/unpack.c kernels/matrix/view.h \
	kernels/worker/board.h kernels/worker/crew.c kernels/worker/crew.h kernels/worker/kind.h \
	kernels/worker/lanes.h kernels/worker/line.h kernels/worker/portable.h kernels/worker/resident.h \
	kernels/worker/sequencer.h kernels/worker/step.h

EXTRA_DIST += kernels/kinds.cuh kernels/worker/block.cuh kernels/worker/relay.cuh kernels/worker/resident.cu \
	kernels/copy/tile.cuh kernels/dot/tile.cuh kernels/fill/tile.cuh kernels/noop/tile.cuh \
	kernels/bfs/queue.cuh kernels/bfs/thin.cuh kernels/bfs/tile.cuh kernels/bfs/wide.cuh \
	kernels/spmv/batch.cuh kernels/spmv/dense.cuh kernels/spmv/product.cuh kernels/spmv/runs.cuh \
	kernels/spmv/scalar.cuh kernels/spmv/sliced.cuh kernels/spmv/tile.cuh kernels/values/tile.cuh

if HAVE_CUDA
libkernels_a_SOURCES += kernels/worker/image.c

# nvcc stays away from libtool. It writes its own dependency files, which make reads if they are there.
CUDA_COMPILE = $(NVCC) -std=c++17 -O3 -I$(srcdir) $(CUDA_GENCODE) $(NVCC_WARNINGS) $(NVCCFLAGS) -MMD -MP -MF $@.d

# The kernel is compiled as relocatable code, as it must be for other code to be linked into it.
kernels/worker/relocatable.fatbin: kernels/worker/resident.cu
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(CUDA_COMPILE) -rdc=true -maxrregcount=64 -fatbin -o $@ $<
kernels/worker/resident.fatbin: kernels/worker/relocatable.fatbin
	$(AM_V_GEN)$(NVCC) $(CUDA_GENCODE) -dlink -fatbin -o $@ $<
kernels/worker/image.$(OBJEXT): kernels/worker/resident.fatbin

-include kernels/worker/relocatable.fatbin.d
CLEANFILES += kernels/worker/relocatable.fatbin kernels/worker/relocatable.fatbin.d kernels/worker/resident.fatbin
endif
