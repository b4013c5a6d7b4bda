#ifndef KERNELS_SUMS_PLAN_H
#define KERNELS_SUMS_PLAN_H

#include "kernels/sums/step.h"
#include "kernels/worker/kind.h"

/* Room for the tree over so many tiles, or NULL. Too many are refused later, and get none. */
static inline struct sum *sums_place(struct maker *maker, uint64_t tiles)
{
    struct sums_level top = sums_level(tiles > MAX_TILES ? 1 : (uint32_t)tiles, 2);
    return maker_scratch(maker, ((size_t)top.first + top.tiles) * sizeof(struct sum));
}

#endif
