/* What a file of rows and columns says of further axes: in a comment, or by the gaps between its rows. */
#ifndef FORMATS_SLICES_H
#define FORMATS_SLICES_H

#include "client/formats/grid.h"
#include "client/formats/input.h"

/* Starts zeroed. */
struct slices {
    struct shape stated;        /* without axes if no comment gives them */
    size_t first_gap, last_gap; /* in the rows above them */
    bool uneven;
};

/* Notes a blank line or a comment that comes after so many rows. */
void slices_note(struct slices *slices, const char *line, size_t rows);

/* Gives the grid its shape, and refuses a comment that does not fit the rows. */
bool slices_shape(const struct slices *slices, struct input *input, size_t rows, size_t cols,
                  struct grid *grid);

#endif
