bin_PROGRAMS += lkbench
lkbench_SOURCES = bench/bench.h bench/daemon.c bench/daemon.h bench/empty.c bench/main.c bench/measure.c \
	bench/peers.h bench/spmv.c
lkbench_LDADD = liblk.la libformats.a $(ZLIB_LIBS) $(JANSSON_LIBS) -lm
EXTRA_DIST += bench/cusparse.cu bench/launch.cu bench/peer.cuh

if HAVE_CUDA
PEER_OBJECTS = bench/cusparse.o bench/launch.o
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
