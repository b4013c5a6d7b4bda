lktest_SOURCES += \
	tests/client/job.c
