/*
 * A sliced chunk: a lane for each row. Without barriers, the warps hide each other's waits for memory. Where
 * there are fewer slices than warps, each warp takes a part of one slice's lines.
 */
#ifndef KERNELS_SPMV_SLICED_CUH
#define KERNELS_SPMV_SLICED_CUH

#include "kernels/spmv/batch.cuh"

template <typename T> PORTABLE void spmv_add_parts(const product<T> &product)
{
    __syncthreads();
    uint32_t parts = product.chunk.parts;
    if (thread_index() >= product.chunk.rows)
        return;
    const T *first = product.arena->sums + warp_index() * parts * WARP_THREADS + lane_index();
    T sum = {};
    NO_UNROLL
    for (uint32_t part = 0; part < parts; part++)
        sum = plus(sum, first[part * WARP_THREADS]);
    spmv_store(spmv_rows_target(product.spmv), product.chunk.first_row + thread_index(), sum);
}

/* This lane's sum over `count` lines from `line` on. */
template <typename T> PORTABLE T spmv_lines(product<T> &product, uint32_t line, int32_t count)
{
    T sum = {};
    NO_UNROLL
    for (cursor<T> at(product, line); count > 0; count -= batch<T>::LINES, at.advance(batch<T>::LINES)) {
        batch<T> batch(product, at, count);
        UNROLL
        for (unsigned k = 0; k < batch.LINES; k++)
            sum = times_plus(batch.values[k], batch.xs[k], sum);
    }
    return sum;
}

template <typename T> PORTABLE void spmv_sliced(product<T> &product)
{
    const chunk &chunk = product.chunk;
    if (chunk.parts > 1) {
        int32_t line = warp_index() * chunk.depth / chunk.parts,
                end = (warp_index() + 1) * chunk.depth / chunk.parts;
        product.arena->sums[thread_index()] =
            spmv_lines(product, line, min(end, int32_t{chunk.lines}) - line);
        product.await_arena();
        spmv_add_parts(product);
        return;
    }
    NO_UNROLL
    for (uint32_t row = thread_index(); row - lane_index() < chunk.rows; row += BLOCK_THREADS) {
        /* Worked out first, since a small job's last steps are waited for. */
        const spmv_target *target = spmv_rows_target(product.spmv);
        uint32_t its_row = row < chunk.rows ? chunk.first_row + row : UINT32_MAX;
        T sum = spmv_lines(product, row / LINE_SLOTS * chunk.depth, chunk.depth);
        if (its_row != UINT32_MAX)
            spmv_store(target, its_row, sum);
    }
    product.await_arena();
}

#endif
