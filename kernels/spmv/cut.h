/* Cuts a matrix into chunks. Only its offsets decide where, so its sums are the same on any number of SMs. */
#ifndef KERNELS_CUT_H
#define KERNELS_CUT_H

#include "kernels/spmv/step.h"
#include "kernels/worker/kind.h"

struct cut {
    struct chunk *chunks; /* at least one; their windows are left empty */
    struct split_row *splits;
    uint16_t *row_ends;
    uint32_t chunk_count, split_count, partials;
};

/* The offsets must rise from 0. The cut's arrays are borrowed. */
lk_status cut_rows(struct maker *maker, const int64_t *offsets, uint32_t rows, struct cut *cut);

#endif
