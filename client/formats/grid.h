/* Grids from files and generators, and back to files and pictures, on the terms of formats.h. */
#ifndef FORMATS_GRID_H
#define FORMATS_GRID_H

#include "client/formats/columns.h"
#include "client/formats/formats.h"
#include "client/formats/shape.h"

/* A NumPy type, such as "i2". */
struct dtype {
    char text[4];
};

/* It is row-major, whatever the file's order was. array_free() frees it. */
struct grid {
    struct array array;
    struct shape shape;
    size_t slice_rows;  /* unless 0, gaps part a table after every so many rows: slices, or stray lines */
    lk_element element; /* as it was read. Of complex values, that of each part */
    struct dtype dtype; /* unless empty, a type narrower than that, in which a .npy holds the values */
    const struct column *header; /* unless NULL, a table names its columns with these */
};

bool grid_load(const char *source, struct grid *grid, struct format_error *error);

struct grid_request {
    /*
     * With an integer type the values are words, as in integers.h, and one that does not fit is refused.
     * LK_BYTES asks for the source's own type, as in own_type.h.
     */
    lk_element element;
    bool may_round;    /* where no type holds all of the source's values exactly, doubles will do */
    bool vector;       /* several rows and columns are refused, and the shape has one axis */
    bool may_be_empty; /* a text without values or headings is a vector of none */
    const struct column *columns; /* unless NULL, those that it must have. They come in this order */
};

bool grid_load_as(const char *source, const struct grid_request *request, struct grid *grid,
                  struct format_error *error);

bool path_is_picture(const char *path);

bool grid_check_path(const char *path, struct format_error *error);

/* But for a picture, `precision` may be an integer type, for a grid of words. */
bool grid_save(const char *path, const struct grid *grid, lk_element precision, struct format_error *error);

#endif
