/*
 * A chunk of any rows, or a piece of one. The threads share its entries out evenly, whatever its rows are
 * like, and leave the products in shared memory. Then they share out the rows.
 */
#ifndef KERNELS_SPMV_ANY_ROWS_CUH
#define KERNELS_SPMV_ANY_ROWS_CUH

#include "kernels/spmv/chunk.cuh"

enum { LONGEST_TURN = 32 }; /* entries that one lane adds for a row; a longer row is left to the whole warp */

/* Calls action(k, i) for each of this thread's `each` places i that is below `count`. */
template <unsigned each, typename Action> PORTABLE void spmv_each(uint32_t count, Action action)
{
    UNROLL
    for (unsigned k = 0; k < each; k++)
        if (uint32_t i = threadIdx.x + k * BLOCK_THREADS; i < count)
            action(k, i);
}

/* Every load is issued before the first is used. The matrix is read once, so it is the first to be evicted.
 */
template <typename T, bool windowed>
PORTABLE void spmv_products(const spmv_params *spmv, const chunk &chunk, spmv_arena<T> *arena)
{
    chunk_view<T, windowed> view(spmv, chunk);
    T values[ENTRIES_EACH] = {}, xs[ENTRIES_EACH] = {};
    int32_t columns[ENTRIES_EACH] = {};
    uint16_t ends[ROWS_EACH] = {};
    spmv_each<ENTRIES_EACH>(chunk.entries,
                            [&](unsigned k, uint32_t i) { columns[k] = __ldcs(&view.columns[i]); });
    spmv_each<ENTRIES_EACH>(chunk.entries,
                            [&](unsigned k, uint32_t i) { values[k] = __ldcs(&view.values[i]); });
    spmv_each<ROWS_EACH>(chunk.rows, [&](unsigned k, uint32_t i) { ends[k] = __ldcs(&view.row_ends[i]); });
    view.await_x(arena);
    spmv_each<ENTRIES_EACH>(chunk.entries, [&](unsigned k, uint32_t) { xs[k] = view.x_at(columns[k]); });
    /* The products go where other threads may still be reading the window. */
    if (windowed)
        __syncthreads();
    spmv_each<ENTRIES_EACH>(chunk.entries,
                            [&](unsigned k, uint32_t i) { arena->products[i] = values[k] * xs[k]; });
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

template <typename T>
PORTABLE void spmv_rows(const spmv_params *spmv, const chunk &chunk, const spmv_arena<T> *arena)
{
    unsigned lane = threadIdx.x % WARP_THREADS, lanes = 1U << chunk.lanes_log2;
    for (uint32_t at = threadIdx.x; (at - lane) >> chunk.lanes_log2 < chunk.rows; at += BLOCK_THREADS) {
        uint32_t row = at >> chunk.lanes_log2;
        bool real = row < chunk.rows, leads = real && (at & (lanes - 1)) == 0;
        uint32_t begin = real ? arena->row_ends[row] : 0, end = real ? arena->row_ends[row + 1] : 0;
        bool is_long = end - begin > LONGEST_TURN * lanes;
        T sum = spmv_stretch(arena->products, begin, is_long ? begin : end, lanes);

        for (unsigned waiting = __ballot_sync(WHOLE_WARP, leads && is_long); waiting;
             waiting &= waiting - 1) {
            unsigned owner = __ffs(waiting) - 1;
            T whole = spmv_stretch(arena->products, __shfl_sync(WHOLE_WARP, begin, owner),
                                   __shfl_sync(WHOLE_WARP, end, owner), WARP_THREADS);
            sum = lane == owner ? whole : sum;
        }
        if (leads)
            SPMV_STORE(T, spmv, global<T>(spmv->y) + chunk.first_row + row, sum);
    }
}

template <typename T>
PORTABLE void spmv_piece(const spmv_params *spmv, const chunk &chunk, spmv_arena<T> *arena)
{
    T sum = 0;
    spmv_each<ENTRIES_EACH>(chunk.entries, [&](unsigned, uint32_t i) { sum += arena->products[i]; });
    /* The warps' sums take the place of the first products. */
    __syncthreads();
    sum = block_sum(sum, arena->products);
    if (threadIdx.x == 0)
        global<T>(spmv->partials)[chunk.first_row] = sum;
}

#endif
