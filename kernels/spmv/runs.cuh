/*
 * A chunk of compressed rows or coordinates, by a segmented reduction: every lane has as many entries,
 * whatever the rows are like. A row's sum is stored by the lane where it ends. What a batch has of its last
 * row is its carry, and the carries are added in order at the end.
 */
#ifndef KERNELS_SPMV_RUNS_CUH
#define KERNELS_SPMV_RUNS_CUH

#include "kernels/spmv/batch.cuh"

/* Adds to each lane's sum those of the lanes before it that have the same row. Rows never fall. */
template <typename T> PORTABLE T spmv_scan(T sum, uint32_t row)
{
    uint32_t before = __shfl_up_sync(WHOLE_WARP, row, 1);
    unsigned starts = __ballot_sync(WHOLE_WARP, before != row) | 1;
    unsigned behind = __clz(starts << (WARP_THREADS - 1 - lane_index()));
    UNROLL
    for (unsigned distance = 1; distance < WARP_THREADS; distance *= 2) {
        T other = from_lane(sum, lane_index() - distance);
        if (distance <= behind)
            sum = plus(other, sum);
    }
    return sum;
}

/* A lane's struct coo_mark. */
struct coo_rows {
    uint4 mark;

    __device__ uint32_t operator[](unsigned k) const
    {
        return (k < 2 ? mark.x : k < 4 ? mark.y : k < 6 ? mark.z : mark.w) >> k % 2 * 16 & 0xffff;
    }

    __device__ bool starts_at(unsigned k) const
    {
        return (*this)[k] != (*this)[k - 1];
    }
};

/* A lane's struct csr_mark. */
struct csr_rows {
    uint32_t mark;

    __device__ uint32_t operator[](unsigned k) const
    {
        return (mark & 0xffff) + __popc(mark & ((2U << k) - 2) << 16);
    }

    __device__ bool starts_at(unsigned k) const
    {
        return mark & 1U << (16 + k);
    }
};

template <typename T> PORTABLE uint4 spmv_load_mark(const product<T> &product, uint32_t run)
{
    const char *marks = product.index() + chunk_marks_at(&product.chunk);
    if (product.chunk.form == FORM_COO)
        return reinterpret_cast<const uint4 *>(marks)[run];
    return make_uint4(reinterpret_cast<const uint32_t *>(marks)[run], 0, 0, 0);
}

template <typename T, typename Rows>
PORTABLE void spmv_reduce(const batch<T> &batch, Rows rows, uint32_t number, spmv_arena<T> *arena)
{
    uint32_t first = rows[0], last = rows[batch.LINES - 1];
    T sum = {};
    UNROLL
    for (unsigned k = 0; k < batch.LINES; k++) {
        sum = times_plus(batch.values[k], batch.xs[k], sum);
        if (k + 1 < batch.LINES && rows.starts_at(k + 1)) {
            arena->sums[rows[k]] = sum;
            sum = {};
        }
    }
    sum = spmv_scan(sum, last);
    T handed = from_lane(sum, lane_index() - 1);
    bool goes_on = __shfl_up_sync(WHOLE_WARP, last, 1) == first && lane_index() > 0;
    bool ends = __shfl_down_sync(WHOLE_WARP, first, 1) != last;
    if (goes_on && first != last)
        arena->sums[first] = plus(handed, arena->sums[first]);
    if (lane_index() == WARP_THREADS - 1) {
        arena->carries[number] = sum;
        arena->carry_rows[number] = last;
    } else if (ends) {
        arena->sums[last] = sum;
    }
}

/* For one warp. */
template <typename T> PORTABLE void spmv_add_carries(uint32_t batches, spmv_arena<T> *arena)
{
    NO_UNROLL
    for (uint32_t at = lane_index(); at - lane_index() < batches; at += WARP_THREADS) {
        uint32_t row = at < batches ? arena->carry_rows[at] : UINT32_MAX;
        T sum = spmv_scan(at < batches ? arena->carries[at] : T{}, row);
        bool ends = __shfl_down_sync(WHOLE_WARP, row, 1) != row || lane_index() == WARP_THREADS - 1;
        if (ends && at < batches)
            arena->sums[row] = plus(sum, arena->sums[row]);
        __syncwarp();
    }
}

template <typename T> PORTABLE void spmv_runs(product<T> &product)
{
    constexpr uint32_t LINES = batch<T>::LINES;
    spmv_arena<T> *arena = product.arena;
    uint32_t batches = product.chunk.lines / LINES;
    NO_UNROLL
    for (uint32_t row = thread_index(); row < product.chunk.rows; row += BLOCK_THREADS)
        arena->sums[row] = {};
    product.owes_barrier = true;
    NO_UNROLL
    for (uint32_t number = warp_index(); number < batches; number += BLOCK_WARPS) {
        uint4 mark = spmv_load_mark(product, number * WARP_THREADS + lane_index());
        batch<T> batch(product, cursor<T>(product, number * LINES), LINES);
        if (product.chunk.form == FORM_CSR)
            spmv_reduce(batch, csr_rows{mark.x}, number, arena);
        else
            spmv_reduce(batch, coo_rows{mark}, number, arena);
    }
    product.await_arena();
    __syncthreads();
    if (warp_index() == 0)
        spmv_add_carries(batches, arena);
    __syncthreads();
    NO_UNROLL
    for (uint32_t row = thread_index(); row < product.chunk.rows; row += BLOCK_THREADS)
        product.finish_row(row, arena->sums[row]);
}

#endif
