lktest_SOURCES += \
	tests/client/formats/expect.c tests/client/formats/expect.h \
	tests/client/formats/generate.c \
	tests/client/formats/input.c \
	tests/client/formats/mtx.c \
	tests/client/formats/npy.c \
	tests/client/formats/output.c \
	tests/client/formats/text.c
lktest_LDADD += libformats.a $(ZLIB_LIBS) -lm
