lktest_SOURCES += \
	tests/limits/absurd.c \
	tests/limits/caps.c tests/limits/caps.h \
	tests/limits/host_memory.c \
	tests/limits/page.c tests/limits/page.h \
	tests/limits/requests.c tests/limits/requests.h \
	tests/limits/trials.c
tests/limits/page.$(OBJEXT): docs/limits.md
tests/limits/trials.$(OBJEXT): daemon/backend/cpu_code.c daemon/backend/cuda_code.c
EXTRA_DIST += \
	tests/limits/scaling/__main__.py \
	tests/limits/scaling/files.py \
	tests/limits/scaling/measure.py \
	tests/limits/scaling/served.py
