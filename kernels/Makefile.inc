noinst_LIBRARIES += libkernels.a
libkernels_a_SOURCES = \
	kernels/kinds.c kernels/kinds.h \
	kernels/buffer/buffer.c kernels/buffer/buffer.h \
	kernels/copy/plan.c kernels/copy/plan.h kernels/copy/step.h \
	kernels/diagonal/plan.c kernels/diagonal/step.h \
	kernels/own/declare.c kernels/own/kernel.h kernels/own/plan.c kernels/own/step.h \
	kernels/sums/plan.h kernels/sums/step.h kernels/sums/tile.h \
	kernels/vector/join.c kernels/vector/join.h \
	kernels/vector/plan.c kernels/vector/step.h kernels/vector/tile.c kernels/vector/tile.h \
	kernels/fill/plan.c kernels/fill/plan.h kernels/fill/step.h \
	kernels/ga/bounds.c kernels/ga/chance.h kernels/ga/distances.c kernels/ga/elect.h kernels/ga/founders.c \
	kernels/ga/genes.h kernels/ga/layout.h kernels/ga/maths.h kernels/ga/mating.h kernels/ga/moves.h \
	kernels/ga/order.h kernels/ga/past.c kernels/ga/phases.h kernels/ga/plan.c kernels/ga/population.c \
	kernels/ga/population.h kernels/ga/search.h kernels/ga/settings.c kernels/ga/step.h kernels/ga/survey.h \
	kernels/ga/tile.c kernels/ga/tile.h kernels/ga/tile_f32.c kernels/ga/tile_f64.c kernels/ga/transfer.h \
	kernels/ga/typed/brood.h kernels/ga/typed/fitness.h kernels/ga/typed/operators.h \
	kernels/graph/adjacency.h kernels/graph/graph.c kernels/graph/graph.h kernels/graph/lists.c \
	kernels/graph/lists.h kernels/graph/place.c kernels/graph/place.h kernels/graph/vertex_ids.c \
	kernels/graph/vertex_ids.h \
	kernels/noop/plan.c kernels/noop/step.h \
	kernels/pattern/pattern.h kernels/pattern/read.c kernels/pattern/sort.c \
	kernels/poisson/choose.c kernels/poisson/choose.h \
	kernels/poisson/axis.c kernels/poisson/axis.h kernels/poisson/basis.h kernels/poisson/place.c \
	kernels/poisson/place.h kernels/poisson/plan.c kernels/poisson/plane.h kernels/poisson/plane_tables.c \
	kernels/poisson/plane_tables.h kernels/poisson/program.c kernels/poisson/program.h kernels/poisson/solver.c \
	kernels/poisson/solver.h kernels/poisson/stage.h kernels/poisson/step.h kernels/poisson/tables.c \
	kernels/poisson/tile.c kernels/poisson/tile.h kernels/poisson/tile_f32.c kernels/poisson/tile_f64.c \
	kernels/poisson/write_planes.c kernels/poisson/write_reduction.c kernels/poisson/write_transform.c \
	kernels/poisson/write_tridiagonal.c kernels/poisson/writer.c kernels/poisson/writer.h \
	kernels/poisson/typed/dense.h kernels/poisson/typed/edges.h kernels/poisson/typed/fft.h \
	kernels/poisson/typed/fold.h kernels/poisson/typed/mean.h kernels/poisson/typed/pair.h \
	kernels/poisson/typed/plane.h kernels/poisson/typed/reduction.h kernels/poisson/typed/round.h \
	kernels/poisson/typed/stages.h kernels/poisson/typed/transform.h kernels/poisson/typed/tridiagonal.h \
	kernels/spmv/plan.c kernels/spmv/step.h kernels/spmv/tile.c kernels/spmv/tile.h kernels/spmv/typed_tile.h \
	kernels/sort/arena.h kernels/sort/cut.c kernels/sort/cut.h kernels/sort/plan.c kernels/sort/step.h \
	kernels/sort/tile.c kernels/sort/tile.h \
	kernels/transpose/plan.c kernels/transpose/step.h \
	kernels/nbody/plan.c kernels/nbody/step.h kernels/nbody/tile.h kernels/nbody/tile_f32.c \
	kernels/nbody/tile_f64.c kernels/nbody/typed/motion.h kernels/nbody/typed/phases.h kernels/nbody/typed/pull.h \
	kernels/values/plan.c kernels/values/step.h \
	kernels/bfs/plan.c kernels/bfs/search.h kernels/bfs/step.h kernels/bfs/tile.c kernels/bfs/tile.h \
	kernels/matrix/arrange.c kernels/matrix/arrange.h kernels/matrix/cut.c kernels/matrix/cut.h \
	kernels/matrix/layout.h kernels/matrix/matrix.c kernels/matrix/matrix.h kernels/matrix/pack.c \
	kernels/matrix/pack.h kernels/matrix/panel.c kernels/matrix/panel.h \
	kernels/matrix/rank.c kernels/matrix/rank.h kernels/matrix/unpack.c kernels/matrix/view.h \
	kernels/worker/board.h kernels/worker/crew.c kernels/worker/crew.h kernels/worker/kind.h \
	kernels/worker/lanes.h kernels/worker/line.h kernels/worker/portable.h kernels/worker/resident.h \
	kernels/worker/divisor.h kernels/worker/sequencer.h kernels/worker/step.h kernels/worker/team.h \
	kernels/worker/gang.h kernels/worker/share.h kernels/worker/traits.h kernels/worker/turn.h \
	kernels/worker/script.h kernels/worker/series.h

EXTRA_DIST += kernels/kinds.cuh kernels/worker/block.cuh kernels/worker/relay.cuh kernels/worker/resident.cu \
	kernels/copy/tile.cuh kernels/diagonal/tile.cuh kernels/fill/tile.cuh kernels/noop/tile.cuh \
	kernels/bfs/queue.cuh kernels/bfs/thin.cuh kernels/bfs/tile.cuh kernels/bfs/wide.cuh \
	kernels/ga/tile.cuh kernels/poisson/tensor.cuh kernels/poisson/tile.cuh \
	kernels/spmv/batch.cuh kernels/spmv/dense.cuh kernels/spmv/product.cuh kernels/spmv/runs.cuh \
	kernels/spmv/scalar.cuh kernels/spmv/sliced.cuh kernels/spmv/tile.cuh kernels/values/tile.cuh \
	kernels/own/entries.cuh kernels/own/none.cu kernels/own/tile.cuh kernels/vector/tile.cuh \
	kernels/sort/counts.cuh kernels/sort/scatter.cuh kernels/sort/tile.cuh kernels/transpose/tile.cuh \
	kernels/nbody/tile.cuh kernels/nbody/typed/pull.cuh

kernels/own/declare.$(OBJEXT): kernels/own/lk_module.h

# A square root that may set errno does not vectorise.
kernels/nbody/tile_f32.$(OBJEXT) kernels/nbody/tile_f64.$(OBJEXT): MATH_CFLAGS = -fno-math-errno

if HAVE_CUDA
libkernels_a_SOURCES += kernels/worker/image.c

# nvcc stays away from libtool. It writes its own dependency files, which make reads if they are there.
CUDA_COMPILE = $(NVCC) -std=c++17 -O3 -I$(srcdir) $(CUDA_GENCODE) $(NVCC_WARNINGS) $(NVCCFLAGS) -MMD -MP -MF $@.d

# The kernel is relocatable code, so that lkd can link modules into it.
CUDA_RELOCATABLE = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(CUDA_COMPILE) -rdc=true -maxrregcount=64 -fatbin -o $@ $<
kernels/worker/relocatable.fatbin: kernels/worker/resident.cu
	$(CUDA_RELOCATABLE)
kernels/own/none.fatbin: kernels/own/none.cu
	$(CUDA_RELOCATABLE)
kernels/worker/resident.fatbin: kernels/worker/relocatable.fatbin kernels/own/none.fatbin
	$(AM_V_GEN)$(NVCC) $(CUDA_GENCODE) -dlink -fatbin -Xfatbin -compress-all -o $@ $^
kernels/worker/image.$(OBJEXT): kernels/worker/resident.fatbin

-include kernels/worker/relocatable.fatbin.d kernels/own/none.fatbin.d
CLEANFILES += kernels/worker/relocatable.fatbin kernels/worker/relocatable.fatbin.d kernels/worker/resident.fatbin \
	kernels/own/none.fatbin kernels/own/none.fatbin.d
endif
