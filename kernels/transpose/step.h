/* transpose: y[c][r] = x[r][c]. A tile takes a few patches of x by their rows, and gives each back by its
 * columns. */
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
    uint32_t pitch;             /* elements from one of a patch's rows to the next, in the arena */
    uint8_t height_bits, width_bits, element_bytes;
};

#define transpose_next only_phase

struct patch {
    uint32_t rows, cols;
    uint64_t in_x, in_y; /* its first element */
};

PORTABLE struct patch transpose_patch(const struct transpose_params *transpose, uint32_t number)
{
    struct split place = divide(number, &transpose->across);
    uint32_t row = place.quotient << transpose->height_bits, col = place.remainder << transpose->width_bits;
    struct patch patch = {tile_share(transpose->rows, 1U << transpose->height_bits, place.quotient),
                          tile_share(transpose->cols, 1U << transpose->width_bits, place.remainder),
                          (uint64_t)row * transpose->cols + col, (uint64_t)col * transpose->rows + row};
    return patch;
}

#endif
