#ifndef KERNELS_DOT_TILE_CUH
#define KERNELS_DOT_TILE_CUH

#include "kernels/dot/step.h"
#include "kernels/worker/block.cuh"

/* This thread's share of a tile's terms, with all its loads in flight at once. */
template <typename Term> PORTABLE double dot_share(uint32_t count, Term term)
{
    double sum = 0;
    UNROLL
    for (unsigned k = 0; k < DOT_TILE / BLOCK_THREADS; k++) {
        uint32_t i = thread_index() + k * BLOCK_THREADS;
        sum += i < count ? term(i) : 0;
    }
    return sum;
}

template <typename T> PORTABLE double dot_products(const dot_params *dot, uint64_t first, uint32_t count)
{
    const T *x = global<const T>(dot->x) + first, *y = global<const T>(dot->y) + first;
    return dot_share(count, [=](uint32_t i) { return double{x[i]} * y[i]; });
}

PORTABLE void dot_tile(const void *params, uint32_t phase, uint32_t tile, void *arena)
{
    auto *dot = static_cast<const dot_params *>(params);
    struct dot_level level = dot_level(dot->length, phase);
    uint64_t first = uint64_t{tile} * DOT_TILE;
    uint32_t count = tile_share(level.terms, DOT_TILE, tile);
    auto *sums = global<double>(dot->sums) + level.first_sum;
    double sum;
    if (phase > 0)
        sum = dot_share(count, [terms = sums - level.terms + first](uint32_t i) { return terms[i]; });
    else
        sum = dot->single ? dot_products<float>(dot, first, count) : dot_products<double>(dot, first, count);
    sum = block_sum(sum, static_cast<double *>(arena));
    if (thread_index() == 0)
        sums[tile] = sum;
}

#endif
