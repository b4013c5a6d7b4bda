/*
 * Matrices and vectors from files and generators, and vectors to files. docs/lkctl.md describes the formats.
 *
 * A source is a path (perhaps gzipped), "-" for standard input, or a generator such as "grid:64x64". A
 * function that fails returns false, leaves nothing to free, and puts the cause in `error`. Numbers go
 * through the C library, so a program that links this must not change LC_NUMERIC.
 */
#ifndef FORMATS_H
#define FORMATS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lk_codes.h"

/* Such as "west.mtx:212: row 480 is outside 1..479". It may quote any bytes of the file. */
struct format_error {
    char text[512];
};

/* Compressed sparse rows from 0: columns rise within a row, duplicates are summed, explicit zeros stay. */
struct sparse {
    int64_t rows, cols;
    int64_t *offsets;
    int32_t *columns;
    double *values;
};

bool sparse_load(const char *source, struct sparse *matrix, struct format_error *error);
void sparse_free(struct sparse *matrix);

struct array {
    size_t length;
    double *values;
};

bool array_load(const char *source, struct array *array, struct format_error *error);
void array_free(struct array *array);

/* Whether the source's extension is that of a format which holds arrays and no matrices. */
bool source_names_array(const char *source);

/* Whether array_save() can be expected to succeed: ask before doing the work whose result it would hold. */
bool array_check_path(const char *path, struct format_error *error);

/* Writes LK_F32 or LK_F64 in the format that the extension names. The file appears whole or not at all. */
bool array_save(const char *path, const struct array *array, lk_element precision,
                struct format_error *error);

#endif
