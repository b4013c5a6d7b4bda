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

/*
 * So many tiles take neighbouring patches in turn. As a card runs them side by side, it then writes long
 * stretches of y, which is 1% faster.
 */
enum { TRANSPOSE_ABREAST = 128 };

struct transpose_params {
    const char *x;
    char *y;
    uint32_t rows, cols;
    struct divisor down;        /* the patches in a column of them. They are numbered that way */
    uint32_t patches, together; /* in all, and at most in a tile */
    uint32_t pitch;             /* from one of a patch's rows to the next, in the arena */
    uint8_t height_bits, width_bits, element_bytes;
    uint8_t side; /* of a cell, in elements */
};

#define transpose_next only_phase

/* A tile's patches: the first, and those that follow at steps of TRANSPOSE_ABREAST. */
struct patches {
    uint32_t first, count;
};

PORTABLE struct patches transpose_patches(const struct transpose_params *transpose, uint32_t tile)
{
    uint32_t first =
        tile / TRANSPOSE_ABREAST * TRANSPOSE_ABREAST * transpose->together + tile % TRANSPOSE_ABREAST;
    uint32_t left = (transpose->patches - first + TRANSPOSE_ABREAST - 1) / TRANSPOSE_ABREAST;
    struct patches patches = {first, left < transpose->together ? left : transpose->together};
    return patches;
}

struct patch {
    uint32_t rows, cols;
    uint64_t in_x, in_y; /* where it begins, in rows of a cell */
};

PORTABLE struct patch transpose_patch(const struct transpose_params *transpose, uint32_t number,
                                      uint32_t side)
{
    struct split place = divide(number, &transpose->down);
    uint32_t row = place.remainder << transpose->height_bits, col = place.quotient << transpose->width_bits;
    struct patch patch = {tile_share(transpose->rows, 1U << transpose->height_bits, place.remainder),
                          tile_share(transpose->cols, 1U << transpose->width_bits, place.quotient),
                          (uint64_t)(row * side) * transpose->cols + col,
                          (uint64_t)(col * side) * transpose->rows + row};
    return patch;
}

#endif
