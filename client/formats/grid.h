/* Grids from files and generators, and back to files and pictures, on the terms of formats.h. */
#ifndef FORMATS_GRID_H
#define FORMATS_GRID_H

#include "client/formats/formats.h"
#include "client/formats/shape.h"

/* It is row-major, whatever the file's order was. array_free() frees it. */
struct grid {
    struct array array;
    struct shape shape;
    size_t slice_rows; /* unless 0, gaps part a table after every so many rows: slices, or stray lines */
};

bool grid_load(const char *source, struct grid *grid, struct format_error *error);

/* The same, but for an integer type the values are words, as in integers.h, and one that does not fit is
 * refused. */
bool grid_load_as(const char *source, lk_element element, struct grid *grid, struct format_error *error);

bool path_is_picture(const char *path);

bool grid_check_path(const char *path, struct format_error *error);

/* But for a picture, `precision` may be an integer type, for a grid of words. */
bool grid_save(const char *path, const struct grid *grid, lk_element precision, struct format_error *error);

#endif
