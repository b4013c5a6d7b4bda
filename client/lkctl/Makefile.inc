bin_PROGRAMS += lkctl
lkctl_SOURCES = \
	client/lkctl/answer.h \
	client/lkctl/bfs.c \
	client/lkctl/bodies.c client/lkctl/bodies.h \
	client/lkctl/cancel.c \
	client/lkctl/cg.c \
	client/lkctl/commands.h \
	client/lkctl/convert.c client/lkctl/convert.h \
	client/lkctl/daemons.c client/lkctl/daemons.h \
	client/lkctl/detached.c client/lkctl/detached.h \
	client/lkctl/drop.c \
	client/lkctl/elements.c client/lkctl/elements.h \
	client/lkctl/ending.c client/lkctl/ending.h \
	client/lkctl/exposition.c client/lkctl/exposition.h \
	client/lkctl/fit.c client/lkctl/fit.h \
	client/lkctl/ga/best.c client/lkctl/ga/best.h \
	client/lkctl/ga/files.c client/lkctl/ga/files.h \
	client/lkctl/ga/history.c client/lkctl/ga/history.h \
	client/lkctl/ga/kind.c \
	client/lkctl/ga/population.c client/lkctl/ga/population.h \
	client/lkctl/ga/run.c client/lkctl/ga/run.h \
	client/lkctl/ga/settings.c client/lkctl/ga/settings.h \
	client/lkctl/ga/start.c client/lkctl/ga/start.h \
	client/lkctl/ga/values.c client/lkctl/ga/values.h \
	client/lkctl/graph.c client/lkctl/graph.h \
	client/lkctl/grid.c client/lkctl/grid.h \
	client/lkctl/health.c client/lkctl/health.h \
	client/lkctl/histogram.c client/lkctl/histogram.h \
	client/lkctl/interrupt.c client/lkctl/interrupt.h \
	client/lkctl/job.c client/lkctl/job.h \
	client/lkctl/jobs.c \
	client/lkctl/kernel/call.c client/lkctl/kernel/call.h \
	client/lkctl/kernel/files.c client/lkctl/kernel/files.h \
	client/lkctl/kernel/kind.c \
	client/lkctl/kernel/range.c client/lkctl/kernel/range.h \
	client/lkctl/kinds.c \
	client/lkctl/latency.c \
	client/lkctl/load.c \
	client/lkctl/main.c \
	client/lkctl/matrix.c client/lkctl/matrix.h \
	client/lkctl/measure.c client/lkctl/measure.h \
	client/lkctl/metrics.c \
	client/lkctl/module.c \
	client/lkctl/nbody.c \
	client/lkctl/neighbours.c client/lkctl/neighbours.h \
	client/lkctl/noop.c \
	client/lkctl/numbering.c client/lkctl/numbering.h \
	client/lkctl/object.c client/lkctl/object.h \
	client/lkctl/objects.c \
	client/lkctl/option_table.c client/lkctl/option_table.h \
	client/lkctl/options.c client/lkctl/options.h \
	client/lkctl/order.c client/lkctl/order.h \
	client/lkctl/partition.c \
	client/lkctl/permute.c \
	client/lkctl/phases.c client/lkctl/phases.h \
	client/lkctl/poisson.c \
	client/lkctl/preset.c client/lkctl/preset.h \
	client/lkctl/problem.c client/lkctl/problem.h \
	client/lkctl/progress.c client/lkctl/progress.h \
	client/lkctl/quotas.c client/lkctl/quotas.h \
	client/lkctl/reload.c \
	client/lkctl/report.c client/lkctl/report.h \
	client/lkctl/residual.c client/lkctl/residual.h \
	client/lkctl/saxpy.c \
	client/lkctl/search.h \
	client/lkctl/session.c client/lkctl/session.h \
	client/lkctl/solver.c client/lkctl/solver.h \
	client/lkctl/sort.c \
	client/lkctl/spmv.c \
	client/lkctl/status.c \
	client/lkctl/submit.c \
	client/lkctl/summary.c client/lkctl/summary.h \
	client/lkctl/symmetry.c client/lkctl/symmetry.h \
	client/lkctl/tally.c client/lkctl/tally.h \
	client/lkctl/top/command.c \
	client/lkctl/top/draw.c client/lkctl/top/draw.h \
	client/lkctl/top/frame.c client/lkctl/top/frame.h \
	client/lkctl/top/screen.c client/lkctl/top/screen.h \
	client/lkctl/trace/command.c \
	client/lkctl/trace/events.c client/lkctl/trace/events.h \
	client/lkctl/trace/lanes.c client/lkctl/trace/lanes.h \
	client/lkctl/transpose.c \
	client/lkctl/tree.c client/lkctl/tree.h \
	client/lkctl/tuning.c client/lkctl/tuning.h \
	client/lkctl/typed.c client/lkctl/typed.h \
	client/lkctl/users.c client/lkctl/users.h \
	client/lkctl/value_lists.c client/lkctl/value_lists.h \
	client/lkctl/values.c client/lkctl/values.h \
	client/lkctl/vector.c client/lkctl/vector.h \
	client/lkctl/wait.c \
	client/lkctl/walls.c client/lkctl/walls.h
lkctl_LDADD = liblk.la libformats.a libprotocol.la $(FORMATS_LIBS) $(JANSSON_LIBS) -lm
