/* The later phases of a tree of sums, on both back ends. */
#ifndef KERNELS_SUMS_TILE_H
#define KERNELS_SUMS_TILE_H

#include "kernels/sums/step.h"
#include "kernels/worker/team.h"

#ifdef __CUDACC__

/* The warp's lower half gets the first sum, and its upper half the second. Each has the bits that the other
 * would. */
PORTABLE double halves_sum(struct sum share)
{
    bool is_upper = lane_index() >= WARP_THREADS / 2;
    double other = __shfl_xor_sync(WHOLE_WARP, is_upper ? share.of[0] : share.of[1], WARP_THREADS / 2);
    return lanes_sum((is_upper ? share.of[1] : share.of[0]) + other, WARP_THREADS / 2);
}

/* Adds the team's shares up. `storage` has BLOCK_WARPS places. */
TEAM void sums_leave(struct sum *to, struct sum share, struct sum *storage)
{
    double sum = halves_sum(share);
    uint32_t thread = thread_index(), half = thread / (WARP_THREADS / 2);
    if (thread % (WARP_THREADS / 2) == 0)
        storage[half / SUMS].of[half % SUMS] = sum;
    __syncthreads();
    if (thread >= WARP_THREADS)
        return;
    sum = halves_sum(storage[thread]);
    if (thread % (WARP_THREADS / 2) == 0)
        global<struct sum>(to)->of[half] = sum;
}

#else

TEAM void sums_leave(struct sum *to, struct sum share, struct sum *storage)
{
    (void)storage;
    *to = share;
}

#endif

TEAM void sums_tile(struct sum *sums, uint32_t tiles, uint32_t phase, uint32_t tile, struct sum *storage)
{
    struct sums_level level = sums_level(tiles, phase);
    const struct sum *terms = FAR_AT(const struct sum, sums, level.first - level.terms + tile * SUMS_TILE);
    struct sum share = {{0, 0}};
    EACH (i, 0, tile_share(level.terms, SUMS_TILE, tile)) {
        struct sum term = terms[i];
        share.of[0] += term.of[0];
        share.of[1] += term.of[1];
    }
    sums_leave(sums + level.first + tile, share, storage);
}

#endif
