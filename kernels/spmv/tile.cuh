/* SpMV on the GPU. */
#ifndef KERNELS_SPMV_TILE_CUH
#define KERNELS_SPMV_TILE_CUH

#include "kernels/spmv/dense.cuh"
#include "kernels/spmv/runs.cuh"
#include "kernels/spmv/sliced.cuh"
#include "kernels/worker/team.h"

template <typename T> PORTABLE void spmv_multiply(const spmv_params *spmv, uint32_t tile, void *memory)
{
    auto *arena = static_cast<spmv_arena<T> *>(memory);
    chunk &chunk = arena->chunks[warp_index()];
    if (lane_index() == 0)
        chunk = global<const struct chunk>(spmv->a.chunks)[tile];
    /* A tile can load nothing before it has its chunk, so that should be in the cache. */
    if (uint32_t later = tile + 2 * ENOUGH_TILES; thread_index() == 0 && later < spmv->a.chunk_count)
        fetch_later(spmv->a.chunks + later);
    arena->tile = tile;
    __syncwarp();
    product<T> product = {spmv, chunk, arena, false};
    if (spmv->mirror.version)
        spmv_refresh(product, tile);
    if (spmv->gather == GATHER_WINDOW)
        spmv_take_window(&product);
    else if (spmv->gather == GATHER_HOT)
        spmv_take_hot(&product);
    if (product.chunk.form == FORM_SLICED)
        spmv_sliced(product);
    else if (product.chunk.form == FORM_DENSE)
        spmv_dense(product);
    else
        spmv_runs(product);
}

/* A warp for each split row. */
template <typename T> PORTABLE void spmv_sum(const spmv_params *spmv, uint32_t tile)
{
    static_assert(int{SPLITS_IN_TILE} == int{BLOCK_WARPS});
    uint32_t index = tile * SPLITS_IN_TILE + warp_index();
    if (index >= spmv->a.split_count)
        return;
    split_row split = global<const split_row>(spmv->a.splits)[index];
    T sum = {};
#pragma unroll 4
    for (uint32_t piece = lane_index(); piece < split.pieces; piece += WARP_THREADS)
        sum = plus(sum, global<const T>(spmv->partials)[split.first_chunk + piece]);
    sum = scalar_lanes_sum(sum, WARP_THREADS);
    if (lane_index() == 0)
        spmv_store(spmv_rows_target(spmv), split.row, sum);
}

template <typename T> PORTABLE void spmv_fetch(const spmv_params *spmv, uint32_t tile)
{
    constexpr unsigned EACH = FETCH_TILE_BYTES / sizeof(T) / BLOCK_THREADS;
    uint32_t first = tile * spmv->fetch_tile, count = tile_share(spmv->cols, spmv->fetch_tile, tile);
    const T *given = global_at<const T>(spmv->given_x, first);
    if (!spmv->ranks) {
        block_copy(static_cast<T *>(spmv->x) + first, given, count * sizeof(T));
        return;
    }
    int32_t ranks[EACH];
    T xs[EACH];
    UNROLL
    for (unsigned k = 0; k < EACH; k++) {
        uint32_t i = k * BLOCK_THREADS + thread_index();
        ranks[k] = i < count ? global_at<const int32_t>(spmv->ranks, first)[i] : -1;
        xs[k] = i < count ? given[i] : T{};
    }
    UNROLL
    for (unsigned k = 0; k < EACH; k++)
        if (ranks[k] >= 0)
            global<T>(spmv->x)[ranks[k]] = xs[k];
}

template <typename T> PORTABLE void spmv_fold(const spmv_params *spmv, uint32_t tile)
{
    constexpr unsigned EACH = FOLD_TILE / BLOCK_THREADS;
    uint32_t first = tile * FOLD_TILE + thread_index(), rows = spmv->rows;
    T sums[EACH] = {};
    NO_UNROLL
    for (uint32_t panel = 0; panel < spmv->panels; panel++) {
        const T *its_sums = global_at<const T>(spmv->stacked.y, panel * rows + first);
        UNROLL
        for (unsigned k = 0; k < EACH; k++)
            sums[k] = plus(sums[k], first + k * BLOCK_THREADS < rows ? its_sums[k * BLOCK_THREADS] : T{});
    }
    UNROLL
    for (unsigned k = 0; k < EACH; k++)
        if (first + k * BLOCK_THREADS < rows)
            spmv_store(&spmv->result, first + k * BLOCK_THREADS, sums[k]);
}

template <typename T>
PORTABLE void spmv_typed_tile(const spmv_params *spmv, uint32_t phase, uint32_t tile, void *arena)
{
    if (spmv_stage(spmv, phase) == SPMV_MULTIPLY)
        spmv_multiply<T>(spmv, tile, arena);
    else if (spmv_stage(spmv, phase) == SPMV_FETCH)
        spmv_fetch<T>(spmv, tile);
    else if (spmv_stage(spmv, phase) == SPMV_SUM)
        spmv_sum<T>(spmv, tile);
    else
        spmv_fold<T>(spmv, tile);
}

PORTABLE void spmv_tile(const void *params, uint32_t phase, uint32_t tile, void *arena)
{
    auto *spmv = static_cast<const spmv_params *>(params);
    if (spmv->a.precision == LK_F64)
        spmv_typed_tile<double>(spmv, phase, tile, arena);
    else if (spmv->a.precision == LK_F32)
        spmv_typed_tile<float>(spmv, phase, tile, arena);
    else if (spmv->a.precision == LK_C128)
        spmv_typed_tile<double2>(spmv, phase, tile, arena);
    else
        spmv_typed_tile<float2>(spmv, phase, tile, arena);
}

#endif
