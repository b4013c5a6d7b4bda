/*
 * A tree of sums in double precision, for a kind whose phase 0 leaves a pair of them for each tile. Each tile
 * of a later phase adds up a stretch of those before, until so few are left that `next` can.
 */
#ifndef KERNELS_SUMS_STEP_H
#define KERNELS_SUMS_STEP_H

#include "kernels/worker/step.h"

/* The more that one thread adds in `next`, the more steps need no second phase. Eight take a trip to L2. */
enum { SUMS_TILE = 4096, SUMS_IN_NEXT = 32, SUMS = 2 };

struct sum {
    alignas(16) double of[SUMS];
};

/* One phase's place in the tree. */
struct sums_level {
    uint32_t terms, tiles;
    uint32_t first; /* where its tiles write; past phase 0 its terms end there */
};

/* `tiles` are those of phase 0. */
PORTABLE struct sums_level sums_level(uint32_t tiles, uint32_t phase)
{
    struct sums_level level = {0, tiles, 0};
    NO_UNROLL
    for (; phase; phase--) {
        level.first += level.tiles;
        level.terms = level.tiles;
        level.tiles = (level.terms + SUMS_TILE - 1) / SUMS_TILE;
    }
    return level;
}

/* Without `sums` the step has one phase. With them, its first two results are the totals. */
PORTABLE struct phase sums_next(const struct sum *sums, uint32_t tiles, uint32_t finished, uint64_t *results)
{
    if (!sums)
        return phase_of(0, 0);
    struct sums_level level = sums_level(tiles, finished);
    if (level.tiles > SUMS_IN_NEXT)
        return phase_of(finished + 1, (level.tiles + SUMS_TILE - 1) / SUMS_TILE);
    enum { AT_ONCE = 8 };
    struct sum total = {{0, 0}};
    NO_UNROLL
    for (uint32_t first = 0; first < level.tiles; first += AT_ONCE) {
        UNROLL
        for (uint32_t i = 0; i < AT_ONCE; i++) {
            struct sum term = {{0, 0}};
            if (first + i < level.tiles)
                term = sums[level.first + first + i];
            total.of[0] += term.of[0];
            total.of[1] += term.of[1];
        }
    }
    memcpy(&results[0], &total.of[0], sizeof *results);
    memcpy(&results[1], &total.of[1], sizeof *results);
    return phase_of(0, 0);
}

#endif
