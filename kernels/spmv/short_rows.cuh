/* A chunk of short rows: a thread for each. Without barriers, the warps hide each other's waits for memory.
 */
#ifndef KERNELS_SPMV_SHORT_ROWS_CUH
#define KERNELS_SPMV_SHORT_ROWS_CUH

#include "kernels/spmv/chunk.cuh"

struct row_span {
    uint32_t begin, end;
};

/* Empty past the chunk's last row. */
PORTABLE row_span spmv_span(const uint16_t *row_ends, uint32_t row, uint32_t rows)
{
    const uint16_t *end = row_ends + row;
    return {row && row < rows ? end[-1] : 0U, row < rows ? end[0] : 0U};
}

/* The whole warp calls this. Does one row, and gives the span of the thread's next, which is loaded
 * meanwhile. */
template <bool first, typename T, typename View>
PORTABLE row_span spmv_short_row(const spmv_params *spmv, View &view, T *y, uint32_t row, uint32_t rows,
                                 row_span span, spmv_arena<T> *arena)
{
    const int32_t *row_columns = view.columns + span.begin;
    const T *row_values = view.values + span.begin;
    uint32_t length = span.end - span.begin;
    int32_t columns[SHORT_ROW] = {};
    T values[SHORT_ROW] = {}, xs[SHORT_ROW] = {}, sum = 0;
    UNROLL
    for (unsigned i = 0; i < SHORT_ROW; i++)
        if (i < length)
            columns[i] = row_columns[i];
    UNROLL
    for (unsigned i = 0; i < SHORT_ROW; i++)
        if (i < length)
            values[i] = row_values[i];
    row_span next = spmv_span(view.row_ends, row + BLOCK_THREADS, rows);
    if (first)
        view.await_x(arena);
    /* Keeps the compiler from saving registers by putting loads off, which would leave fewer in flight. */
    __syncwarp();
    if (row >= rows)
        return next;

    UNROLL
    for (unsigned i = 0; i < SHORT_ROW; i++)
        if (i < length)
            xs[i] = view.x_at(columns[i]);
    UNROLL
    for (unsigned i = 0; i < SHORT_ROW; i++)
        sum = fma(values[i], xs[i], sum);
    SPMV_STORE(T, spmv, &y[row], sum);
    return next;
}

template <typename T, bool windowed>
PORTABLE void spmv_short_rows(const spmv_params *spmv, const chunk &chunk, spmv_arena<T> *arena)
{
    chunk_view<T, windowed> view(spmv, chunk);
    T *y = global_at<T>(spmv->y, chunk.first_row);
    uint32_t row = threadIdx.x;
    row_span span = spmv_span(view.row_ends, row, chunk.rows);
    if (windowed) {
        span = spmv_short_row<true>(spmv, view, y, row, chunk.rows, span, arena);
        row += BLOCK_THREADS;
    }
    NO_UNROLL
    for (; row / WARP_THREADS * WARP_THREADS < chunk.rows; row += BLOCK_THREADS)
        span = spmv_short_row<false>(spmv, view, y, row, chunk.rows, span, arena);
}

#endif
