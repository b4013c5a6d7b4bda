lktest_SOURCES += \
	tests/daemon/deaths.c \
	tests/daemon/messages.c \
	tests/daemon/objects.c \
	tests/daemon/ring.c \
	tests/daemon/scene.c \
	tests/daemon/scene.h \
	tests/daemon/sharing.c \
	tests/daemon/starting.c \
	tests/daemon/stopping.c \
	tests/daemon/wire.c \
	tests/daemon/wire.h
