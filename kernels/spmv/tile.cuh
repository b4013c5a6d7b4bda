/*
 * SpMV on the GPU. The threads share a chunk's entries out evenly, whatever its rows are like, and leave the
 * products in shared memory. Then they share out the rows.
 */
#ifndef KERNELS_SPMV_TILE_CUH
#define KERNELS_SPMV_TILE_CUH

#include "kernels/spmv/step.h"
#include "kernels/worker/block.cuh"

enum {
    ENTRIES_EACH = CHUNK_ENTRIES / BLOCK_THREADS,
    ROWS_EACH = CHUNK_ROWS / BLOCK_THREADS,
    LONGEST_TURN = 32, /* entries that one lane adds for a row; a longer row is left to the whole warp */
};

template <typename T> struct spmv_arena {
    T products[CHUNK_ENTRIES]; /* before them, the chunk's window of x */
    uint16_t row_ends[CHUNK_ROWS + 1]; /* from the second place on; the first is 0 */
};

static_assert(sizeof(spmv_arena<double>) <= ARENA_BYTES);

/* Calls action(k, i) for each of this thread's `each` places i that is below `count`. */
template <unsigned each, typename Action> PORTABLE void spmv_each(uint32_t count, Action action)
{
    UNROLL
    for (unsigned k = 0; k < each; k++)
        if (uint32_t i = threadIdx.x + k * BLOCK_THREADS; i < count)
            action(k, i);
}

/* Every load is issued before the first is used. The matrix is read once, so it is the first to be evicted. */
template <typename T, bool windowed>
PORTABLE void spmv_products(const spmv_params *spmv, const chunk &chunk, spmv_arena<T> *arena)
{
    const T *x = global<const T>(spmv->x), *all_values = global<const T>(spmv->a.values) + chunk.first_entry;
    const int32_t *all_columns = global<const int32_t>(spmv->a.columns) + chunk.first_entry;
    const uint16_t *all_ends = global<const uint16_t>(spmv->a.row_ends) + chunk.first_row;
    T values[ENTRIES_EACH] = {}, xs[ENTRIES_EACH] = {};
    int32_t columns[ENTRIES_EACH] = {};
    uint16_t ends[ROWS_EACH] = {};

    if (windowed)
        spmv_each<ENTRIES_EACH>(chunk.window, [&](unsigned k, uint32_t i) { xs[k] = x[chunk.first_col + i]; });
    spmv_each<ENTRIES_EACH>(chunk.entries, [&](unsigned k, uint32_t i) { columns[k] = __ldcs(&all_columns[i]); });
    spmv_each<ENTRIES_EACH>(chunk.entries, [&](unsigned k, uint32_t i) { values[k] = __ldcs(&all_values[i]); });
    spmv_each<ROWS_EACH>(chunk.rows, [&](unsigned k, uint32_t i) { ends[k] = __ldcs(&all_ends[i]); });
    if (windowed) {
        spmv_each<ENTRIES_EACH>(chunk.window, [&](unsigned k, uint32_t i) { arena->products[i] = xs[k]; });
        __syncthreads();
    }
    spmv_each<ENTRIES_EACH>(chunk.entries, [&](unsigned k, uint32_t) {
        xs[k] = windowed ? arena->products[columns[k] - chunk.first_col] : x[columns[k]];
    });
    /* Other threads may still be reading the window, or the chunk before. */
    __syncthreads();
    spmv_each<ENTRIES_EACH>(chunk.entries, [&](unsigned k, uint32_t i) { arena->products[i] = values[k] * xs[k]; });
    spmv_each<ROWS_EACH>(chunk.rows, [&](unsigned k, uint32_t i) { arena->row_ends[i + 1] = ends[k]; });
    if (threadIdx.x == 0)
        arena->row_ends[0] = 0;
    __syncthreads();
}

/* A group of `lanes` neighbours sums a stretch. The whole warp calls this. */
template <typename T> PORTABLE T spmv_stretch(const T *terms, uint32_t begin, uint32_t end, unsigned lanes)
{
    T sum = 0;
    NO_UNROLL
    for (uint32_t i = begin + (threadIdx.x & (lanes - 1)); i < end; i += lanes)
        sum += terms[i];
    return lanes_sum(sum, lanes);
}

template <typename T> PORTABLE void spmv_rows(const spmv_params *spmv, const chunk &chunk, const spmv_arena<T> *arena)
{
    unsigned lane = threadIdx.x % WARP_THREADS, lanes = 1U << chunk.lanes_log2;
    for (uint32_t at = threadIdx.x; (at - lane) >> chunk.lanes_log2 < chunk.rows; at += BLOCK_THREADS) {
        uint32_t row = at >> chunk.lanes_log2;
        bool real = row < chunk.rows, leads = real && (at & (lanes - 1)) == 0;
        uint32_t begin = real ? arena->row_ends[row] : 0, end = real ? arena->row_ends[row + 1] : 0;
        bool is_long = end - begin > LONGEST_TURN * lanes;
        T sum = spmv_stretch(arena->products, begin, is_long ? begin : end, lanes);

        for (unsigned waiting = __ballot_sync(WHOLE_WARP, leads && is_long); waiting; waiting &= waiting - 1) {
            unsigned owner = __ffs(waiting) - 1;
            T whole = spmv_stretch(arena->products, __shfl_sync(WHOLE_WARP, begin, owner),
                                   __shfl_sync(WHOLE_WARP, end, owner), WARP_THREADS);
            sum = lane == owner ? whole : sum;
        }
        if (leads)
            SPMV_STORE(T, spmv, global<T>(spmv->y) + chunk.first_row + row, sum);
    }
}

template <typename T> PORTABLE void spmv_piece(const spmv_params *spmv, const chunk &chunk, spmv_arena<T> *arena)
{
    T sum = 0;
    spmv_each<ENTRIES_EACH>(chunk.entries, [&](unsigned, uint32_t i) { sum += arena->products[i]; });
    /* The warps' sums take the place of the first products. */
    __syncthreads();
    sum = block_sum(sum, arena->products);
    if (threadIdx.x == 0)
        global<T>(spmv->partials)[chunk.first_row] = sum;
}

template <typename T> PORTABLE void spmv_multiply(const spmv_params *spmv, uint32_t tile, void *memory)
{
    auto *arena = static_cast<spmv_arena<T> *>(memory);
    uint32_t first = tile * spmv->a.chunks_in_tile, end = min(first + spmv->a.chunks_in_tile, spmv->a.chunk_count);
    for (uint32_t index = first; index < end; index++) {
        struct chunk chunk = global<const struct chunk>(spmv->a.chunks)[index];
        if (spmv->windowed) {
            /* The window goes where the chunk before has its products. */
            if (index > first)
                __syncthreads();
            spmv_products<T, true>(spmv, chunk, arena);
        } else {
            spmv_products<T, false>(spmv, chunk, arena);
        }
        if (chunk.rows)
            spmv_rows(spmv, chunk, arena);
        else
            spmv_piece(spmv, chunk, arena);
    }
}

/* A warp for each split row. */
template <typename T> PORTABLE void spmv_sum(const spmv_params *spmv, uint32_t tile)
{
    static_assert(int{SPLITS_IN_TILE} == int{BLOCK_WARPS});
    uint32_t index = tile * SPLITS_IN_TILE + threadIdx.x / WARP_THREADS;
    if (index >= spmv->a.split_count)
        return;
    split_row split = global<const split_row>(spmv->a.splits)[index];
    T sum = spmv_stretch(global<const T>(spmv->partials) + split.first_partial, 0, split.partials, WARP_THREADS);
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
