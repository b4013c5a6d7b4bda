/* A dense chunk: `parts` neighbouring threads share each row. */
#ifndef KERNELS_SPMV_DENSE_CUH
#define KERNELS_SPMV_DENSE_CUH

#include "kernels/spmv/product.cuh"

template <typename T> struct dense_load {
    static constexpr unsigned LENGTH = DENSE_LOAD_BYTES / sizeof(T);
    alignas(DENSE_LOAD_BYTES) T at[LENGTH];
};

/* This thread's share of a row, which may be past the chunk's last. The whole warp calls it. */
template <typename T> PORTABLE T spmv_dense_share(product<T> &product, uint32_t row)
{
    using load = dense_load<T>;
    const chunk &chunk = product.chunk;
    auto *values = reinterpret_cast<const load *>(product.values() + row * chunk.depth);
    auto *x = reinterpret_cast<const load *>(product.spmv->gather == GATHER_WINDOW
                                                 ? product.near_x() + (chunk.first_col - product.first_near())
                                                 : static_cast<const T *>(product.spmv->x) + chunk.first_col);
    uint32_t parts = chunk.parts, loads = chunk.depth / load::LENGTH, mine = row < chunk.rows ? loads : 0;
    T sum = {};
    NO_UNROLL
    for (uint32_t done = 0; done < loads; done += DENSE_LOADS * parts) {
        uint32_t first = done + (thread_index() & (parts - 1));
        load factors[DENSE_LOADS], xs[DENSE_LOADS];
        UNROLL
        for (unsigned k = 0; k < DENSE_LOADS; k++)
            factors[k] = first + k * parts < mine ? values[first + k * parts] : load{};
        product.await_arena();
        UNROLL
        for (unsigned k = 0; k < DENSE_LOADS; k++)
            xs[k] = first + k * parts < mine ? x[first + k * parts] : load{};
        UNROLL
        for (unsigned k = 0; k < DENSE_LOADS; k++) {
            /* What lies past the end of x may be NaN. */
            UNROLL
            for (unsigned i = 0; i < load::LENGTH; i++)
                if (i == 0 || (first + k * parts) * load::LENGTH + i < chunk.window)
                    sum = times_plus(factors[k].at[i], xs[k].at[i], sum);
        }
    }
    return sum;
}

template <typename T> PORTABLE void spmv_dense(product<T> &product)
{
    const chunk &chunk = product.chunk;
    uint32_t parts = chunk.parts, parts_log2 = __ffs(parts) - 1, warps = parts / WARP_THREADS;
    T *sums = product.arena->sums;
    NO_UNROLL
    for (uint32_t at = thread_index(); (at - lane_index()) >> parts_log2 < chunk.rows; at += BLOCK_THREADS) {
        uint32_t row = at >> parts_log2;
        T sum = scalar_lanes_sum(spmv_dense_share(product, row), min(parts, uint32_t{WARP_THREADS}));
        if (warps && lane_index() == 0)
            sums[at / WARP_THREADS] = sum;
        else if (!warps && row < chunk.rows && (at & (parts - 1)) == 0)
            product.finish_row(row, sum);
    }
    product.await_arena();
    if (!warps)
        return;
    __syncthreads();
    if (thread_index() >= chunk.rows)
        return;
    T sum = {};
    NO_UNROLL
    for (uint32_t warp = 0; warp < warps; warp++)
        sum = plus(sum, sums[thread_index() * warps + warp]);
    product.finish_row(thread_index(), sum);
}

#endif
