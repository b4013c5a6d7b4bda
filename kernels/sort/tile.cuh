#ifndef KERNELS_SORT_TILE_CUH
#define KERNELS_SORT_TILE_CUH

#include "kernels/sort/scatter.cuh"

template <typename Digit>
PORTABLE void sort_keys(const sort_params *sort, uint32_t phase, uint32_t tile, void *arena)
{
    uint32_t pass = phase >> SORT_STAGE_BITS;
    if (sort->way != SORT_ONE && (phase & SORT_STAGE_MASK) == SORT_COUNT) {
        sort_count<Digit>(sort, pass, tile, static_cast<uint32_t *>(arena));
        return;
    }
    NO_UNROLL
    for (;;) {
        sort_scatter<Digit>(sort, pass, tile, anew(static_cast<sort_arena *>(arena)));
        if (sort->way != SORT_ONE || ++pass == sizeof(typename Digit::key))
            return;
        __syncthreads();
    }
}

PORTABLE void sort_tile(const void *params, uint32_t phase, uint32_t tile, void *arena)
{
    auto *sort = static_cast<const sort_params *>(params);
    uint32_t stage = phase & SORT_STAGE_MASK;
    if (stage != SORT_COUNT && stage != SORT_SCATTER)
        sort_scan(sort, stage - 1, tile, static_cast<uint4 *>(arena));
    else if (sort->key_bytes == 4 && sort->is_float)
        sort_keys<sort_digit<uint32_t, true>>(sort, phase, tile, arena);
    else if (sort->key_bytes == 4)
        sort_keys<sort_digit<uint32_t, false>>(sort, phase, tile, arena);
    else if (sort->is_float)
        sort_keys<sort_digit<uint64_t, true>>(sort, phase, tile, arena);
    else
        sort_keys<sort_digit<uint64_t, false>>(sort, phase, tile, arena);
}

#endif
