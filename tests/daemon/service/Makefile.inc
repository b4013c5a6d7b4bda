lktest_SOURCES += \
	tests/daemon/service/access.c \
	tests/daemon/service/compiler.c \
	tests/daemon/service/compiler.h \
	tests/daemon/service/configuration.c \
	tests/daemon/service/drain.c \
	tests/daemon/service/faults.c \
	tests/daemon/service/listed.c \
	tests/daemon/service/log.c \
	tests/daemon/service/metrics.c \
	tests/daemon/service/quotas.c \
	tests/daemon/service/reload.c \
	tests/daemon/service/sandbox.c \
	tests/daemon/service/service.c \
	tests/daemon/service/service.h \
	tests/daemon/service/systemd.c

check_PROGRAMS += lkd-faulty
lkd_faulty_SOURCES = $(lkd_SOURCES) tests/daemon/service/faulty.c
lkd_faulty_LDADD = $(lkd_LDADD)
lkd_faulty_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=backend_open,--wrap=dot_tile
