lib_LTLIBRARIES = liblk.la
liblk_la_SOURCES = client/arg.c client/buffer.c client/call.c client/checkpoint.c client/choices.h \
	client/client.h client/completion.c client/connect.c client/detached.c client/draft.c client/draft.h \
	client/envelope.c client/envelope.h client/errand.c client/errand.h client/generations.c client/graph.c \
	client/info.c client/job.c client/kinds.c client/matrix.c client/newcomers.c client/object.c client/once.c \
	client/partition.c client/plan.c client/poisson.c client/policy.c client/population.c client/population.h \
	client/reading.c client/rows.c client/solver.c client/source.c client/times.c client/traits.c \
	client/traits.h client/tune.c client/cg.c client/module.c client/own_fitness.c client/step.c \
	client/uncached.c client/uncached.h
# libformats compiles draft.c too. Flags of its own give liblk's objects other names.
nodist_libformats_a_SOURCES = client/draft.c
liblk_la_CPPFLAGS = $(AM_CPPFLAGS)
liblk_la_LIBADD = libprotocol.la
liblk_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0:0:0 -Wl,--version-script=$(srcdir)/client/liblk.map
EXTRA_liblk_la_DEPENDENCIES = client/liblk.map
EXTRA_DIST += client/liblk.map

include_HEADERS = client/lk.h client/lk_cuda.h protocol/lk_codes.h kernels/own/lk_module.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = client/lk.pc
