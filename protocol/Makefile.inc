noinst_LTLIBRARIES += libprotocol.la
libprotocol_la_SOURCES = \
	protocol/address.c protocol/address.h \
	protocol/bounds.h \
	protocol/cause.c protocol/cause.h \
	protocol/clock.c protocol/clock.h \
	protocol/declaration.c protocol/declaration.h \
	protocol/duration.c protocol/duration.h \
	protocol/element.c protocol/element.h \
	protocol/embed.h \
	protocol/frame.c protocol/frame.h \
	protocol/genetics.c protocol/genetics.h \
	protocol/host_memory.c protocol/host_memory.h \
	protocol/message.c protocol/message.h \
	protocol/name.h \
	protocol/ring.h \
	protocol/stream.c protocol/stream.h \
	protocol/worker_list.c protocol/worker_list.h
libprotocol_la_LIBADD = $(MSGPACK_LIBS)
