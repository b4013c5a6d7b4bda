#ifndef KERNELS_COPY_TILE_CUH
#define KERNELS_COPY_TILE_CUH

#include "kernels/copy/step.h"
#include "kernels/worker/block.cuh"

PORTABLE void copy_tile(const void *params, uint32_t, uint32_t tile, void *)
{
    auto *copy = static_cast<const copy_params *>(params);
    uint64_t offset = uint64_t{tile} * copy->tile_bytes;
    block_copy(copy->y + offset, copy->x + offset, tile_share(copy->bytes, copy->tile_bytes, tile));
}

#endif
