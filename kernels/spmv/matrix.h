/* The object type "matrix": a sparse matrix in device memory, checked and cut into chunks once. */
#ifndef KERNELS_MATRIX_H
#define KERNELS_MATRIX_H

#include "kernels/spmv/step.h"
#include "kernels/worker/kind.h"

struct matrix {
    struct csr_layout layout;
    uint32_t rows, cols, partials;
    lk_element precision;
    uint32_t widest_window;
    uint64_t all_windows; /* the sum of the chunks' */
};

extern const struct object_type matrix_type;

#endif
