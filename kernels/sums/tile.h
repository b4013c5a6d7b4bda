/* The later phases of a tree of sums, on both back ends. */
#ifndef KERNELS_SUMS_TILE_H
#define KERNELS_SUMS_TILE_H

#include "kernels/sums/step.h"
#include "kernels/worker/team.h"

/* Adds the team's shares up. `storage` has SUMS times BLOCK_WARPS places. */
TEAM void sums_leave(struct sum *to, struct sum share, bool has_both, double *storage)
{
    struct sum sum = {{team_sum(share.of[0], storage), 0}};
    if (has_both)
        sum.of[1] = team_sum(share.of[1], storage + BLOCK_THREADS / WARP_THREADS);
    if (team_leads())
        *FAR(struct sum, to) = sum;
}

TEAM void sums_tile(struct sum *sums, uint32_t tiles, uint32_t phase, uint32_t tile, double *storage)
{
    struct sums_level level = sums_level(tiles, phase);
    const struct sum *terms = FAR_AT(const struct sum, sums, level.first - level.terms + tile * SUMS_TILE);
    struct sum share = {{0, 0}};
    EACH (i, 0, tile_share(level.terms, SUMS_TILE, tile)) {
        struct sum term = terms[i];
        share.of[0] += term.of[0];
        share.of[1] += term.of[1];
    }
    sums_leave(sums + level.first + tile, share, true, storage);
}

#endif
