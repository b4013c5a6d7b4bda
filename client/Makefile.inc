lib_LTLIBRARIES = liblk.la
liblk_la_SOURCES = client/arg.c client/buffer.c client/call.c client/choices.h client/client.h client/completion.c \
	client/connect.c client/detached.c client/graph.c client/info.c client/job.c client/kinds.c client/matrix.c \
	client/object.c client/once.c client/partition.c client/plan.c client/poisson.c client/policy.c \
	client/rows.c client/solver.c client/source.c client/times.c client/tune.c
liblk_la_LIBADD = libprotocol.la
liblk_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0:0:0 -Wl,--version-script=$(srcdir)/client/liblk.map
EXTRA_liblk_la_DEPENDENCIES = client/liblk.map
EXTRA_DIST += client/liblk.map

include_HEADERS = client/lk.h protocol/lk_codes.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = client/lk.pc
