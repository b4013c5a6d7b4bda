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

bool grid_check_path(const char *path, struct format_error *error);
bool grid_save(const char *path, const struct grid *grid, lk_element precision, struct format_error *error);

#endif
