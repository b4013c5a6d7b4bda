/* Rows of numbers as people and spreadsheets save them, perhaps under a title and a header. */
#ifndef FORMATS_TABLE_H
#define FORMATS_TABLE_H

#include "client/formats/slices.h"

enum table_use { TABLE_VECTOR, TABLE_MATRIX, TABLE_GRID };

struct table {
    size_t rows, cols;
    int64_t first_line, header_line; /* the second is 0 without a heading */
    struct slices slices;
};

/* Appends the values row after row. The caller frees them, whatever the outcome. */
bool table_read(struct input *input, enum table_use use, struct array *array, struct table *table);

#endif
