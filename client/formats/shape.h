/* The sides of a row-major array, the slowest axis first. */
#ifndef FORMATS_SHAPE_H
#define FORMATS_SHAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { SHAPE_MAX_AXES = 4 };

struct shape {
    int axes;
    size_t sides[SHAPE_MAX_AXES];
    bool batch; /* the first axis counts grids. No file says so */
};

/* Such as "64x32". */
struct shape_text {
    char text[SHAPE_MAX_AXES * 21];
};

struct shape_text shape_text(const struct shape *shape);

/* Takes such a text, with sides from 1 up whose product is below 2^63. */
bool shape_parse(const char *text, struct shape *shape);

size_t shape_length(const struct shape *shape);

/* Of the table that holds it: slices lie one below another, and a lone axis is a column. */
static inline size_t shape_columns(const struct shape *shape)
{
    return shape->axes > 1 ? shape->sides[shape->axes - 1] : 1;
}

/*
 * Whether `shape` only divides the axes of `found`, as 2x3x4 does those of 24 or of 6x4. One that cuts across
 * rows, as 4x6 does there, is more likely a mistake than a wish.
 */
bool shape_divides(const struct shape *shape, const struct shape *found);

/* A file of rows and columns holds further axes in a comment, as "# shape 2x3x4". Fewer axes need none. */
void shape_write_comment(FILE *file, char mark, const struct shape *shape);

/* Leaves the shape as it was, unless the line is such a comment. */
void shape_read_comment(const char *line, struct shape *shape);

#endif
