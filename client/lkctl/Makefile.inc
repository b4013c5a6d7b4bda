bin_PROGRAMS += lkctl
lkctl_SOURCES = \
	client/lkctl/commands.h \
	client/lkctl/drop.c \
	client/lkctl/histogram.c client/lkctl/histogram.h \
	client/lkctl/job.c client/lkctl/job.h \
	client/lkctl/kinds.c \
	client/lkctl/latency.c \
	client/lkctl/load.c \
	client/lkctl/main.c \
	client/lkctl/noop.c \
	client/lkctl/objects.c \
	client/lkctl/options.c client/lkctl/options.h \
	client/lkctl/partition.c \
	client/lkctl/report.c client/lkctl/report.h \
	client/lkctl/session.c client/lkctl/session.h \
	client/lkctl/spmv.c \
	client/lkctl/status.c \
	client/lkctl/submit.c \
	client/lkctl/upload.c client/lkctl/upload.h
lkctl_LDADD = liblk.la libformats.a libprotocol.la $(ZLIB_LIBS) $(JANSSON_LIBS) -lm
