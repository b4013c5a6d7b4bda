#ifndef KERNELS_FILL_TILE_CUH
#define KERNELS_FILL_TILE_CUH

#include "kernels/fill/step.h"
#include "kernels/worker/block.cuh"

PORTABLE void fill_tile(const void *params, uint32_t, uint32_t tile, void *)
{
    auto *fill = static_cast<const fill_params *>(params);
    auto *y = global<ulonglong2>(fill->y + uint64_t{tile} * fill->tile_bytes);
    uint64_t pattern = fill_pattern(fill), second = fill_second(fill, pattern);
    uint32_t count = divide_up(tile_share(fill->bytes, fill->tile_bytes, tile), sizeof *y);
    for (uint32_t i = thread_index(); i < count; i += BLOCK_THREADS)
        y[i] = {pattern, second};
}

#endif
