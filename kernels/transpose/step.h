/*
 * transpose: y[c][r] = x[r][c]. A tile takes a few patches of x by their rows, and gives each back by its
 * columns.
 *
 * All sizes here count cells. A cell is one element; or on a GPU, where the shape allows, a square of them
 * with 16 bytes in each row, which a thread moves in fewer instructions and turns in its registers.
 */
#ifndef KERNELS_TRANSPOSE_STEP_H
#define KERNELS_TRANSPOSE_STEP_H

#include "kernels/worker/divisor.h"
#include "kernels/worker/step.h"

/* A GPU has so many patches in its arena: while one leaves, the others arrive. */
enum { TRANSPOSE_ROOMS = 3 };

struct transpose_params {
    const char *x;
    char *y;
    uint32_t rows, cols;
    struct divisor across;      /* the patches in a row of them */
    uint32_t patches, together; /* in all, and in a tile */
    uint32_t pitch;             /* from one of a patch's rows to the next, in the arena */
    uint8_t height_bits, width_bits, element_bytes;
    uint8_t side; /* of a cell, in elements */
};

#define transpose_next only_phase

struct patch {
    uint32_t rows, cols;
    uint64_t in_x, in_y; /* where it begins, in rows of a cell */
};

PORTABLE struct patch transpose_patch(const struct transpose_params *transpose, uint32_t number,
                                      uint32_t side)
{
    struct split place = divide(number, &transpose->across);
    uint32_t row = place.quotient << transpose->height_bits, col = place.remainder << transpose->width_bits;
    struct patch patch = {tile_share(transpose->rows, 1U << transpose->height_bits, place.quotient),
                          tile_share(transpose->cols, 1U << transpose->width_bits, place.remainder),
                          (uint64_t)(row * side) * transpose->cols + col,
                          (uint64_t)(col * side) * transpose->rows + row};
    return patch;
}

#endif
