lktest_SOURCES += \
	tests/client/formats/archives.c \
	tests/client/formats/decimal.c \
	tests/client/formats/expect.c tests/client/formats/expect.h \
	tests/client/formats/generate.c \
	tests/client/formats/graph_files.c \
	tests/client/formats/grids.c \
	tests/client/formats/heatmap.c \
	tests/client/formats/input.c \
	tests/client/formats/mtx.c \
	tests/client/formats/npy.c \
	tests/client/formats/output.c \
	tests/client/formats/public_files.c \
	tests/client/formats/saved.c \
	tests/client/formats/text.c \
	tests/client/formats/tour.c \
	tests/client/formats/tour_picture.c \
	tests/client/formats/tsp.c \
	tests/client/formats/ways.c tests/client/formats/ways.h
lktest_LDADD += libformats.a $(FORMATS_LIBS) -lm
EXTRA_DIST += tests/client/formats/scipy
