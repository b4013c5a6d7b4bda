lktest_SOURCES += \
	tests/daemon/scheduler/admission.c \
	tests/daemon/scheduler/guard.c \
	tests/daemon/scheduler/histories.c \
	tests/daemon/scheduler/layout.c \
	tests/daemon/scheduler/locks.c \
	tests/daemon/scheduler/orders.c \
	tests/daemon/scheduler/promises.c \
	tests/daemon/scheduler/rota.c \
	tests/daemon/scheduler/slicing.c \
	tests/daemon/scheduler/slots.c \
	tests/daemon/scheduler/workers.c \
	tests/daemon/scheduler/world.c \
	tests/daemon/scheduler/world.h
