#ifndef KERNELS_VALUES_TILE_CUH
#define KERNELS_VALUES_TILE_CUH

#include "kernels/values/step.h"
#include "kernels/worker/block.cuh"

template <typename T>
PORTABLE void values_move(value_places to, value_places from, uint64_t first, uint32_t count)
{
    constexpr unsigned EACH = VALUES_TILE / BLOCK_THREADS;
    T values[EACH] = {};
    uint64_t places[EACH] = {};
    UNROLL
    for (unsigned k = 0; k < EACH; k++) {
        if (uint32_t i = thread_index() + k * BLOCK_THREADS; i < count) {
            places[k] = value_place(to, first + i);
            values[k] = global<const T>(from.values)[value_place(from, first + i)];
        }
    }
    UNROLL
    for (unsigned k = 0; k < EACH; k++)
        if (thread_index() + k * BLOCK_THREADS < count)
            global<T>(to.values)[places[k]] = values[k];
}

PORTABLE void values_tile(const void *params, uint32_t, uint32_t tile, void *)
{
    auto *move = static_cast<const values_params *>(params);
    uint64_t first = uint64_t{tile} * move->tile;
    uint32_t count = tile_share(move->count, move->tile, tile);
    if (move->size == sizeof(uint32_t))
        values_move<uint32_t>(move->to, move->from, first, count);
    else if (move->size == sizeof(uint2))
        values_move<uint2>(move->to, move->from, first, count);
    else
        values_move<uint4>(move->to, move->from, first, count);
    NO_UNROLL
    for (const auto &indices : move->indices)
        if (indices.to)
            block_copy(indices.to + first, indices.from + first, count * sizeof(int32_t));
    /* Every tile does this, since any may be the only one that runs before a cancel. */
    if (move->version && thread_index() == 0)
        word_add(move->version, 1);
}

#define set_values_tile values_tile
#define permute_tile values_tile
#define entries_tile values_tile

#endif
