lktest_SOURCES += \
	tests/protocol/clients.c \
	tests/protocol/frame.c \
	tests/protocol/ring.c
EXTRA_DIST += tests/protocol/msgpack_client.py tests/protocol/pynvim_client.py
