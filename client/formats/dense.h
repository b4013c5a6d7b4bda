/* Matrices that a file gives in full, without indices. */
#ifndef FORMATS_DENSE_H
#define FORMATS_DENSE_H

#include "client/formats/grid.h"
#include "client/formats/input.h"

struct dense {
    int64_t rows, cols;
    bool by_columns;
    enum symmetry symmetry; /* with one, the values are the lower triangle by columns; if skew, strictly so */
    struct array values;
};

/* Uses up the values, also when it fails. Every entry is kept, but a skew matrix has none on its diagonal. */
bool dense_to_sparse(struct input *input, struct dense *dense, struct sparse *matrix);

/* Makes a grid row-major whose first axis runs fastest, as in Fortran. */
bool dense_to_row_major(struct input *input, struct grid *grid);

/* Refuses a matrix that cannot stand for a graph. */
bool check_square(struct input *input, int64_t rows, int64_t cols);

/* Uses up a matrix whose zeros are only filling, and makes an arc of each other entry. */
bool graph_of_nonzeros(struct input *input, struct sparse *matrix, int64_t first_id, struct digraph *graph);

#endif
