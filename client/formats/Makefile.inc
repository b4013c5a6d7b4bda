# Link with: libformats.a $(FORMATS_LIBS) -lm.
noinst_LIBRARIES += libformats.a
libformats_a_SOURCES = \
	client/formats/canvas.c client/formats/canvas.h \
	client/formats/cells.c client/formats/cells.h \
	client/formats/columns.c client/formats/columns.h \
	client/formats/commas.c client/formats/commas.h \
	client/formats/labels.c client/formats/labels.h \
	client/formats/csr.c client/formats/csr.h \
	client/formats/decimal.c client/formats/decimal.h \
	client/formats/dense.c client/formats/dense.h \
	client/formats/dimacs.c \
	client/formats/distances.c client/formats/distances.h \
	client/formats/edges.c \
	client/formats/entries.c client/formats/entries.h \
	client/formats/error.c client/formats/error.h \
	client/formats/fields.c client/formats/fields.h \
	client/formats/format.h \
	client/formats/formats.c client/formats/formats.h \
	client/formats/generate.c client/formats/generate.h \
	client/formats/grid.h \
	client/formats/heatmap.c \
	client/formats/ids.c client/formats/ids.h \
	client/formats/input.c client/formats/input.h \
	client/formats/integers.c client/formats/integers.h \
	client/formats/members.c client/formats/members.h \
	client/formats/memory.c client/formats/memory.h \
	client/formats/metis.c \
	client/formats/mix.h \
	client/formats/mtx.c \
	client/formats/ndarray.c client/formats/ndarray.h \
	client/formats/npy.c \
	client/formats/npz.c \
	client/formats/number.c client/formats/number.h \
	client/formats/output.c client/formats/output.h \
	client/formats/own_type.c client/formats/own_type.h \
	client/formats/scipy.c client/formats/scipy.h \
	client/formats/shape.c client/formats/shape.h \
	client/formats/slices.c client/formats/slices.h \
	client/formats/sort.c client/formats/sort.h \
	client/formats/table.c client/formats/table.h \
	client/formats/tar.c \
	client/formats/text.c \
	client/formats/tour.c \
	client/formats/tour_picture.c client/formats/tour_picture.h \
	client/formats/tsp.c client/formats/tsp.h \
	client/formats/tsplib.c client/formats/tsplib.h
