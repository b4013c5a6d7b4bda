/* The object type "matrix": checked, cut into chunks and laid out in device memory once. */
#ifndef KERNELS_MATRIX_H
#define KERNELS_MATRIX_H

#include "kernels/matrix/pack.h"

struct matrix {
    struct packed packed;
    enum format format;
    uint64_t family;             /* the same for a matrix and its permutations, whose entries correspond */
    const struct block *origins; /* where each entry was among those given, or NULL if they were in order */
    uint64_t *version;           /* in device memory: above 0, and it rises whenever the values change */
};

extern const struct object_type matrix_type;

/* The effort of listing or unpacking it. */
static inline uint64_t matrix_effort(const struct matrix *matrix)
{
    return pattern_effort(matrix->packed.rows, matrix->packed.entries);
}

/* A matrix's entries in the order in which they were given. The arrays are borrowed. */
struct listing {
    int32_t *row_indices, *columns;
    int64_t *slots;
};

/* Without `with_indices` it lists only the slots. */
lk_status matrix_list(struct maker *maker, const struct matrix *matrix, bool with_indices,
                      struct listing *listing);

#endif
