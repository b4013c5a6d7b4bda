/* The arrays in which SciPy keeps a sparse matrix, in any of the five layouts that it saves. */
#ifndef FORMATS_SCIPY_H
#define FORMATS_SCIPY_H

#include "client/formats/ndarray.h"

enum part {
    PART_FORMAT,
    PART_SHAPE,
    PART_DATA,
    PART_INDICES,
    PART_INDPTR,
    PART_ROW,
    PART_COL,
    PART_OFFSETS,
    PARTS
};

extern const char *const scipy_part_names[PARTS];

struct scipy {
    struct ndarray headers[PARTS]; /* `kind` is 0 for a part that is absent */
    char layout[4];
    int64_t *shape, *indptr, *offsets;
    int32_t *indices, *row, *col;
    struct array data; /* may lack its values if only a graph is wanted and scipy_pads() is false */
};

/* Whether `data` is of blocks or diagonals, which are filled up with zeros. Its header tells. */
bool scipy_pads(const struct scipy *parts);

/* These check the parts against each other, and take what they can use of them. */
bool scipy_to_sparse(struct input *input, struct scipy *parts, struct sparse *matrix);
bool scipy_to_graph(struct input *input, struct scipy *parts, struct digraph *graph);

void scipy_free(struct scipy *parts);

#endif
