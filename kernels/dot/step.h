/*
 * dot: a tree of sums in double precision. Each tile of phase 0 sums a stretch of products, each tile of a
 * later phase a stretch of the sums before, until one is left.
 */
#ifndef KERNELS_DOT_STEP_H
#define KERNELS_DOT_STEP_H

#include "kernels/worker/step.h"

/* Terms: 128 KiB of x and y in double precision. No smaller over PCIe, since that would change the sum's
 * bits. */
enum { DOT_TILE = 8192 };

struct dot_params {
    const void *x, *y;
    double *sums; /* those of each phase, one after the other */
    uint64_t length;
    bool single;
};

/* One phase's place in the tree. */
struct dot_level {
    uint64_t terms, tiles;
    uint64_t first_sum; /* where its tiles write; past phase 0 its terms end there */
};

PORTABLE struct dot_level dot_level(uint64_t length, uint32_t phase)
{
    struct dot_level level = {length, tiles_for(length, DOT_TILE), 0};
    NO_UNROLL
    for (; phase; phase--) {
        level.first_sum += level.tiles;
        level.terms = level.tiles;
        level.tiles = divide_up(level.terms, DOT_TILE);
    }
    return level;
}

PORTABLE struct phase dot_next(const void *params, uint32_t finished, uint64_t *results)
{
    const struct dot_params *dot = (const struct dot_params *)params;
    struct dot_level level = dot_level(dot->length, finished);
    if (level.tiles > 1)
        return phase_of(finished + 1, (uint32_t)divide_up(level.tiles, DOT_TILE));
    double sum = dot->sums[level.first_sum];
    memcpy(&results[0], &sum, sizeof sum);
    return phase_of(0, 0);
}

#endif
