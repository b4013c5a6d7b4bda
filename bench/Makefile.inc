bin_PROGRAMS += lkbench
lkbench_SOURCES = bench/bench.h bench/control.c bench/control.h bench/daemon.c bench/daemon.h bench/empty.c \
	bench/isolation.c bench/main.c bench/measure.c bench/neighbour.c bench/neighbour.h bench/peers.h \
	bench/problem.c bench/problem.h bench/report.c bench/report.h bench/resize.c bench/spmv.c bench/stage.c \
	bench/stage.h bench/tally.h
lkbench_LDADD = liblk.la libformats.a $(ZLIB_LIBS) $(JANSSON_LIBS) -lm
EXTRA_DIST += bench/cusparse.cu bench/cusparse.cuh bench/green.cu bench/green.cuh bench/launch.cu \
	bench/loaded.cu bench/peer.cu bench/peer.cuh

if HAVE_CUDA
PEER_OBJECTS = bench/cusparse.o bench/green.o bench/launch.o bench/loaded.o bench/peer.o
noinst_LIBRARIES += libpeers.a
libpeers_a_SOURCES =
libpeers_a_LIBADD = $(PEER_OBJECTS)
lkbench_LDADD += libpeers.a -L$(CUDA_LIBDIR) -lcusparse -lcudart_static -lstdc++ -ldl -lrt
lkbench_LDFLAGS = $(AM_LDFLAGS) -R$(CUDA_LIBDIR)

.cu.o:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(CUDA_COMPILE) -c -o $@ $<

-include $(PEER_OBJECTS:=.d)
CLEANFILES += $(PEER_OBJECTS) $(PEER_OBJECTS:=.d)
else
lkbench_SOURCES += bench/no_peers.c
endif
