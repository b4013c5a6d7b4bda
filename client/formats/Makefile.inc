# Link with: libformats.a $(ZLIB_LIBS) -lm
noinst_LIBRARIES += libformats.a
libformats_a_SOURCES = \
	client/formats/csr.c client/formats/csr.h \
	client/formats/error.c client/formats/error.h \
	client/formats/format.h \
	client/formats/formats.c client/formats/formats.h \
	client/formats/generate.c client/formats/generate.h \
	client/formats/input.c client/formats/input.h \
	client/formats/mtx.c \
	client/formats/npy.c \
	client/formats/number.c client/formats/number.h \
	client/formats/output.c client/formats/output.h \
	client/formats/text.c
