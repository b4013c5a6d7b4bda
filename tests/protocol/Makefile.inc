lktest_SOURCES += \
	tests/protocol/clients.c
EXTRA_DIST += tests/protocol/msgpack_client.py tests/protocol/pynvim_client.py
