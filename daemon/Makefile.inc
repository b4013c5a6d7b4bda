# All but main(), so that tests can drive the parts.
noinst_LIBRARIES += libdaemon.a
libdaemon_a_SOURCES = \
	daemon/doorbell.h daemon/hash.h daemon/log.h daemon/name.h daemon/via_client.h \
	daemon/partitions.c daemon/partitions.h \
	daemon/backend/backend.c daemon/backend/backend.h daemon/backend/cpu.c \
	daemon/backend/workers.c daemon/backend/workers.h \
	daemon/objects/maker.c daemon/objects/maker.h daemon/objects/memory.c daemon/objects/memory.h \
	daemon/objects/names.c daemon/objects/names.h daemon/objects/object.c daemon/objects/object.h \
	daemon/scheduler/dispatcher.c daemon/scheduler/dispatcher.h daemon/scheduler/errand.h \
	daemon/scheduler/scheduler.c daemon/scheduler/scheduler.h \
	daemon/scheduler/session.c daemon/scheduler/session.h \
	daemon/server/arguments.c daemon/server/arguments.h daemon/server/buffer_methods.c \
	daemon/server/connection.c daemon/server/connection.h daemon/server/handles.c daemon/server/handles.h \
	daemon/server/job_methods.c daemon/server/listener.c daemon/server/listener.h \
	daemon/server/methods.c daemon/server/methods.h daemon/server/object_methods.c \
	daemon/server/pool.c daemon/server/pool.h \
	daemon/server/query_methods.c daemon/server/server.c daemon/server/server.h
if HAVE_CUDA
libdaemon_a_SOURCES += daemon/backend/cuda.c daemon/backend/cuda.h daemon/backend/cuda_kernel.c \
	daemon/backend/cuda_memory.c daemon/backend/driver.c daemon/backend/driver.h
endif
DAEMON_LIBS = libdaemon.a libkernels.a libprotocol.la

bin_PROGRAMS += lkd
lkd_SOURCES = daemon/main.c daemon/options.c daemon/options.h
lkd_LDADD = $(DAEMON_LIBS) $(UV_LIBS) -ldl -lm
