/* What a GPU tile that scatters keeps in its arena. The plan sizes the stretches by it. */
#ifndef KERNELS_SORT_ARENA_H
#define KERNELS_SORT_ARENA_H

#include "kernels/sort/step.h"
#include "kernels/worker/resident.h"

enum {
    SORT_PIECES = 4, /* of 16 bytes: the most keys that a thread has of a stretch */
    SORT_MOST_TOGETHER = 2,
};

/* The stretch's keys follow this, then its values, and then their order. */
struct sort_arena {
    /*
     * Each warp has a run of the keys: how many have each digit, and then where the next one goes. Once they
     * are in order, the first half of each row is cleared. In the way SORT_FEW it then counts a stretch's
     * next digits.
     */
    alignas(16) uint32_t warps[BLOCK_THREADS / WARP_THREADS][SORT_DIGITS];
    uint32_t firsts[SORT_DIGITS];  /* of each digit in the stretch's order, by the counts */
    uint32_t offsets[SORT_DIGITS]; /* from there to its place in the target */
    struct {
        alignas(8) uint32_t here;
        uint32_t everywhere;
    } sums[SORT_DIGITS / WARP_THREADS]; /* over 32 digits each, on the way to those */
};

static inline uint32_t sort_arena_bytes(uint32_t keys, uint32_t key_bytes, uint32_t value_bytes)
{
    return sizeof(struct sort_arena) + keys * (key_bytes + value_bytes + sizeof(uint16_t));
}

#endif
