/* diagonal: y becomes a real matrix's diagonal, or the reciprocals of that. Both back ends run this tile. */
#ifndef KERNELS_DIAGONAL_STEP_H
#define KERNELS_DIAGONAL_STEP_H

#include "kernels/worker/step.h"
#include "kernels/worker/team.h"

enum { DIAGONAL_TILE = 2048 }; /* rows */

struct diagonal_params {
    const void *values;
    void *y;
    const int64_t *offsets, *slots; /* row i's entries on the diagonal are at slots[offsets[i]] and on */
    uint32_t length;
    bool single, inverts;
};

#define diagonal_next only_phase

TEAM void diagonal_rows(const struct diagonal_params *diagonal, uint32_t tile)
{
    const int64_t *offsets = FAR(const int64_t, diagonal->offsets);
    uint32_t first = tile * DIAGONAL_TILE;
    EACH (row, first, first + tile_share(diagonal->length, DIAGONAL_TILE, tile)) {
        double sum = 0;
        NO_UNROLL
        for (int64_t entry = offsets[row]; entry < offsets[row + 1]; entry++) {
            int64_t slot = FAR(const int64_t, diagonal->slots)[entry];
            sum += diagonal->single ? FAR(const float, diagonal->values)[slot]
                                    : FAR(const double, diagonal->values)[slot];
        }
        sum = diagonal->inverts ? 1 / sum : sum;
        if (diagonal->single)
            FAR(float, diagonal->y)[row] = (float)sum;
        else
            FAR(double, diagonal->y)[row] = sum;
    }
}

#endif
