# All but main(), so that tests can drive the parts.
noinst_LIBRARIES += libdaemon.a
libdaemon_a_SOURCES = \
	daemon/bounded.h daemon/container.h daemon/counter.h daemon/doorbell.h daemon/hash.h daemon/lock.h \
	daemon/log.c daemon/log.h daemon/traffic.h daemon/via_client.h \
	daemon/access/allow.c daemon/access/allow.h daemon/access/identity.c daemon/access/identity.h \
	daemon/access/quota.c daemon/access/quota.h \
	daemon/config/configuration.c daemon/config/configuration.h daemon/config/file.c daemon/config/fit.c \
	daemon/config/fit.h daemon/config/lines.c daemon/config/lines.h daemon/config/settings.c \
	daemon/config/settings.h daemon/config/values.c daemon/config/values.h \
	daemon/config/module_files.c daemon/config/module_files.h daemon/server/listed.c daemon/server/listed.h \
	daemon/partitions.c daemon/partitions.h \
	daemon/backend/backend.c daemon/backend/backend.h daemon/backend/cpu.c \
	daemon/backend/workers.c daemon/backend/workers.h \
	daemon/backend/code.c daemon/backend/code.h daemon/backend/cpu_code.c daemon/backend/cpu_code.h \
	daemon/chain/assembly.c daemon/chain/assembly.h daemon/chain/chain.c daemon/chain/chain.h \
	daemon/chain/formula.c daemon/chain/formula.h daemon/chain/recipe.h \
	daemon/modules/catalogue.c daemon/modules/catalogue.h daemon/modules/module.c daemon/modules/module.h \
	daemon/server/module_methods.c daemon/server/steps.c daemon/server/steps.h \
	daemon/objects/maker.c daemon/objects/maker.h daemon/objects/memory.c daemon/objects/memory.h \
	daemon/objects/names.c daemon/objects/names.h daemon/objects/object.c daemon/objects/object.h \
	daemon/scheduler/admission.c daemon/scheduler/admission.h daemon/scheduler/pause.c daemon/scheduler/pause.h \
	daemon/scheduler/dispatcher.c daemon/scheduler/dispatcher.h daemon/scheduler/errand.h \
	daemon/scheduler/guard.c daemon/scheduler/guard.h daemon/scheduler/history.h daemon/scheduler/job.c \
	daemon/scheduler/job.h daemon/scheduler/layout.h daemon/scheduler/orders.c daemon/scheduler/orders.h \
	daemon/scheduler/locks.c daemon/scheduler/locks.h daemon/scheduler/meter.h \
	daemon/scheduler/presence.c daemon/scheduler/presence.h daemon/scheduler/realtime.c \
	daemon/scheduler/realtime.h daemon/scheduler/rings.c daemon/scheduler/rings.h daemon/scheduler/rota.c \
	daemon/scheduler/rota.h daemon/scheduler/scheduler.c daemon/scheduler/scheduler.h \
	daemon/scheduler/session.c daemon/scheduler/session.h daemon/scheduler/sink.c daemon/scheduler/sink.h \
	daemon/scheduler/slots.c daemon/scheduler/slots.h \
	daemon/server/arguments.c daemon/server/arguments.h daemon/server/arranging.c daemon/server/arranging.h \
	daemon/server/buffer_methods.c daemon/server/connection.c daemon/server/connection.h \
	daemon/server/detached.c daemon/server/detached.h daemon/server/handles.c daemon/server/handles.h \
	daemon/server/job_methods.c daemon/server/listener.c daemon/server/listener.h daemon/server/methods.c \
	daemon/server/methods.h daemon/server/object_methods.c daemon/server/partition_methods.c \
	daemon/server/plan_methods.c daemon/server/pool.c daemon/server/pool.h daemon/server/query_methods.c \
	daemon/server/running.c daemon/server/running.h daemon/server/search_methods.c daemon/server/server.c \
	daemon/server/server.h daemon/server/slicing.h \
	daemon/server/drain.c daemon/server/drain.h daemon/server/fault.c daemon/server/fault.h \
	daemon/server/labels.c daemon/server/labels.h daemon/server/reload.c daemon/server/reload.h \
	daemon/server/rights.c daemon/server/rights.h daemon/server/warden.c daemon/server/warden.h \
	daemon/server/watch_methods.c daemon/server/leases.c daemon/server/leases.h \
	daemon/server/trimming.c daemon/server/trimming.h daemon/server/turns.c daemon/server/turns.h
if HAVE_CUDA
libdaemon_a_SOURCES += daemon/backend/cuda.c daemon/backend/cuda.h daemon/backend/cuda_kernel.c \
	daemon/backend/cuda_memory.c daemon/backend/driver.c daemon/backend/driver.h \
	daemon/backend/cuda_code.c daemon/backend/cuda_export.c daemon/backend/jit.c daemon/backend/jit.h
endif
DAEMON_LIBS = libdaemon.a libkernels.a libprotocol.la $(SERVICE_LIBS) -ldl -lm

bin_PROGRAMS += lkd
lkd_SOURCES = daemon/main.c daemon/options.c daemon/options.h
lkd_LDADD = $(DAEMON_LIBS) $(UV_LIBS)
