/* SpMV on the GPU. */
#ifndef KERNELS_SPMV_TILE_CUH
#define KERNELS_SPMV_TILE_CUH

#include "kernels/spmv/any_rows.cuh"
#include "kernels/spmv/short_rows.cuh"

template <typename T, bool windowed>
PORTABLE void spmv_chunk(const spmv_params *spmv, const chunk &chunk, void *memory)
{
    auto *arena = static_cast<spmv_arena<T> *>(memory);
    if (chunk.short_rows) {
        spmv_short_rows<T, windowed>(spmv, chunk, arena);
        return;
    }
    spmv_products<T, windowed>(spmv, chunk, arena);
    chunk.rows ? spmv_rows(spmv, chunk, arena) : spmv_piece(spmv, chunk, arena);
}

template <typename T> PORTABLE void spmv_multiply(const spmv_params *spmv, uint32_t tile, void *arena)
{
    struct chunk chunk = global<const struct chunk>(spmv->a.chunks)[tile];
    spmv->windowed ? spmv_chunk<T, true>(spmv, chunk, arena) : spmv_chunk<T, false>(spmv, chunk, arena);
}

/* A warp for each split row. */
template <typename T> PORTABLE void spmv_sum(const spmv_params *spmv, uint32_t tile)
{
    static_assert(int{SPLITS_IN_TILE} == int{BLOCK_WARPS});
    uint32_t index = tile * SPLITS_IN_TILE + threadIdx.x / WARP_THREADS;
    if (index >= spmv->a.split_count)
        return;
    split_row split = global<const split_row>(spmv->a.splits)[index];
    T sum =
        spmv_stretch(global<const T>(spmv->partials) + split.first_partial, 0, split.partials, WARP_THREADS);
    if (threadIdx.x % WARP_THREADS == 0)
        SPMV_STORE(T, spmv, global<T>(spmv->y) + split.row, sum);
}

PORTABLE void spmv_tile(const void *params, uint32_t phase, uint32_t tile, void *arena)
{
    auto *spmv = static_cast<const spmv_params *>(params);
    uint64_t offset = uint64_t{tile} * FETCH_TILE_BYTES;
    switch (spmv_stage(spmv, phase)) {
    case SPMV_FETCH:
        block_copy(static_cast<char *>(spmv->x) + offset, spmv->far_x + offset,
                   tile_share(spmv->x_bytes, FETCH_TILE_BYTES, tile));
        break;
    case SPMV_MULTIPLY:
        spmv->a.single ? spmv_multiply<float>(spmv, tile, arena) : spmv_multiply<double>(spmv, tile, arena);
        break;
    case SPMV_SUM:
        spmv->a.single ? spmv_sum<float>(spmv, tile) : spmv_sum<double>(spmv, tile);
        break;
    }
}

#endif
