lktest_SOURCES += \
	tests/daemon/cancel.c \
	tests/daemon/deadlines.c \
	tests/daemon/deaths.c \
	tests/daemon/detached.c \
	tests/daemon/disturbance.c \
	tests/daemon/exporting.c tests/daemon/exporting.h \
	tests/daemon/exports.c \
	tests/daemon/guard.c \
	tests/daemon/idle.c \
	tests/daemon/jobs.c \
	tests/daemon/leases.c \
	tests/daemon/lending.c \
	tests/daemon/locks.c \
	tests/daemon/messages.c \
	tests/daemon/objects.c \
	tests/daemon/order.c \
	tests/daemon/partitions.c \
	tests/daemon/pool.c \
	tests/daemon/realtime.c \
	tests/daemon/ring.c \
	tests/daemon/scene.c \
	tests/daemon/scene.h \
	tests/daemon/sharing.c \
	tests/daemon/shedding.c \
	tests/daemon/starting.c \
	tests/daemon/stopping.c \
	tests/daemon/trace.c \
	tests/daemon/trace.h \
	tests/daemon/turmoil.c \
	tests/daemon/turns.c \
	tests/daemon/wire.c \
	tests/daemon/wire.h
lktest_SOURCES += tests/daemon/modules.c
if HAVE_CUDA
lktest_SOURCES += tests/daemon/jit.c
endif
