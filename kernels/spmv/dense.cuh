/* A dense chunk: `parts` neighbouring threads share each row. */
#ifndef KERNELS_SPMV_DENSE_CUH
#define KERNELS_SPMV_DENSE_CUH

#include "kernels/spmv/product.cuh"

/* This thread's share of a row of `length`. */
template <typename T>
PORTABLE T spmv_dense_share(const T *values, const T *x, uint32_t length, uint32_t parts)
{
    constexpr unsigned LOADS = DENSE_LOADS(sizeof(T));
    T sum = {};
    NO_UNROLL
    for (uint32_t first = threadIdx.x & (parts - 1); first < length; first += LOADS * parts) {
        T factors[LOADS], xs[LOADS];
        UNROLL
        for (unsigned k = 0; k < LOADS; k++) {
            uint32_t i = first + k * parts;
            factors[k] = i < length ? values[i] : T{};
            xs[k] = i < length ? x[i] : T{};
        }
        UNROLL
        for (unsigned k = 0; k < LOADS; k++)
            sum = times_plus(factors[k], xs[k], sum);
    }
    return sum;
}

template <typename T> PORTABLE void spmv_dense(const product<T> &product)
{
    const chunk &chunk = product.chunk;
    uint32_t parts = chunk.parts, parts_log2 = __ffs(parts) - 1, warps = parts / WARP_THREADS;
    T *sums = product.arena->sums;
    NO_UNROLL
    for (uint32_t at = threadIdx.x; (at - lane_index()) >> parts_log2 < chunk.rows; at += BLOCK_THREADS) {
        uint32_t row = at >> parts_log2;
        T sum = spmv_dense_share(product.values() + row * chunk.window, product.x + chunk.first_col,
                                 row < chunk.rows ? chunk.window : 0, parts);
        sum = scalar_lanes_sum(sum, min(parts, uint32_t{WARP_THREADS}));
        if (warps && lane_index() == 0)
            sums[at / WARP_THREADS] = sum;
        else if (!warps && row < chunk.rows && (at & (parts - 1)) == 0)
            product.finish_row(row, sum);
    }
    if (!warps)
        return;
    __syncthreads();
    if (threadIdx.x >= chunk.rows)
        return;
    T sum = {};
    NO_UNROLL
    for (uint32_t warp = 0; warp < warps; warp++)
        sum = plus(sum, sums[threadIdx.x * warps + warp]);
    product.finish_row(threadIdx.x, sum);
}

#endif
