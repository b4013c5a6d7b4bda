/* What the GPU's ways through a chunk share: the arena, where x comes from, and where sums go. */
#ifndef KERNELS_SPMV_PRODUCT_CUH
#define KERNELS_SPMV_PRODUCT_CUH

#include "kernels/spmv/scalar.cuh"
#include "kernels/spmv/step.h"

static_assert(int{CHUNK_WARPS} == int{BLOCK_WARPS} && int{LINE_SLOTS} == int{WARP_THREADS});

template <typename T>
constexpr unsigned batch_lines = BATCH_LINES(sizeof(T) == sizeof(double2) ? LK_C128 : LK_F64);

template <typename T> struct spmv_arena {
    T sums[CHUNK_SUM_BYTES / sizeof(T)];
    T carries[CHUNK_BATCHES];
    uint32_t carry_rows[CHUNK_BATCHES];
    chunk chunks[BLOCK_WARPS]; /* a copy for each warp, which leaves the registers to loads in flight */
    uint4 window[WINDOW_BYTES / sizeof(uint4)];
};

static_assert(sizeof(spmv_arena<double2>) <= ARENA_BYTES);

/* With beta 0, y is not even read: it may hold NaN. */
template <typename T> PORTABLE void spmv_store(const spmv_params *spmv, uint32_t row, T sum)
{
    T *y = global<T>(spmv->y) + row, beta = scalar_from<T>(spmv->beta), kept = {};
    if (!is_zero(beta))
        kept = times_plus(beta, *y, kept);
    *y = times_plus(scalar_from<T>(spmv->alpha), sum, kept);
}

/* One chunk's product. */
template <typename T> struct product {
    const spmv_params *spmv;
    const struct chunk &chunk;
    uint32_t tile;
    spmv_arena<T> *arena;
    const T *x; /* in global memory, or in the arena */

    __device__ const T *values() const
    {
        return global_at<const T>(spmv->a.values, uint64_t{chunk.first_line} * LINE_SLOTS);
    }

    __device__ const char *index() const
    {
        return global_at<const char>(spmv->a.index, uint64_t{chunk.index_at} * INDEX_ALIGN);
    }

    /* `row` counts from the chunk's first. */
    __device__ void finish_row(uint32_t row, T sum) const
    {
        if (chunk.is_piece)
            global<T>(spmv->partials)[tile] = sum;
        else
            spmv_store(spmv, chunk.first_row + row, sum);
    }
};

PORTABLE void spmv_prefetch(const void *start, uint32_t bytes)
{
    constexpr unsigned SECTOR = 32;
    NO_UNROLL
    for (uint32_t at = threadIdx.x * SECTOR; at < bytes; at += BLOCK_THREADS * SECTOR)
#if PF == 1
        asm volatile("prefetch.global.L1 [%0];" ::"l"(static_cast<const char *>(start) + at));
#else
        asm volatile(
            "{ .reg .u32 t; ld.global.ca.u32 t, [%0]; }" ::"l"(static_cast<const char *>(start) + at));
#endif
}

/*
 * Copies the chunk's window of x into the arena, and brings the chunk near while that crosses PCIe. These are
 * plain loads, since asynchronous copies from the host take half a microsecond longer.
 */
template <typename T> PORTABLE void spmv_take_window(product<T> *product)
{
    const chunk &chunk = product->chunk;
    uint32_t first_col = chunk.first_col / WINDOW_ALIGN * WINDOW_ALIGN;
    uint32_t pieces = divide_up((chunk.first_col + chunk.window - first_col) * sizeof(T), sizeof(uint4));
    auto *far = global<const uint4>(product->x + first_col);
    uint4 *window = product->arena->window;
    uint4 first_piece = threadIdx.x < pieces ? far[threadIdx.x] : make_uint4(0, 0, 0, 0);
#if PF
    spmv_prefetch(product->index(), chunk_index_bytes(&chunk, batch_lines<T>));
    spmv_prefetch(product->values(), chunk.lines * LINE_SLOTS * sizeof(T));
#endif
    NO_UNROLL
    for (uint32_t i = threadIdx.x + BLOCK_THREADS; i < pieces; i += BLOCK_THREADS)
        window[i] = far[i];
    window[threadIdx.x] = first_piece;
    product->x = reinterpret_cast<const T *>(window) - first_col;
    __syncthreads();
}

/* Copies the matrix's values into the plan's transposed chunk, if they have changed. */
template <typename T> PORTABLE void spmv_refresh(const product<T> &product)
{
    const mirror &mirror = product.spmv->mirror;
    uint64_t version = *global<const uint64_t>(mirror.version),
             *had = global<uint64_t>(mirror.versions) + product.tile;
    if (*had == version)
        return;
    constexpr unsigned IN_FLIGHT = 4;
    auto *sources = global_at<const int64_t>(mirror.sources, uint64_t{product.chunk.first_line} * LINE_SLOTS);
    T *values = const_cast<T *>(product.values());
    uint32_t slots = product.chunk.lines * LINE_SLOTS;
    NO_UNROLL
    for (uint32_t first = threadIdx.x; first < slots; first += IN_FLIGHT * BLOCK_THREADS) {
        T fresh[IN_FLIGHT];
        UNROLL
        for (unsigned k = 0; k < IN_FLIGHT; k++) {
            int64_t source = first + k * BLOCK_THREADS < slots ? sources[first + k * BLOCK_THREADS] : 0;
            fresh[k] = source ? global<const T>(mirror.values)[source - 1] : T{};
        }
        UNROLL
        for (unsigned k = 0; k < IN_FLIGHT; k++)
            if (first + k * BLOCK_THREADS < slots)
                values[first + k * BLOCK_THREADS] = mirror.conjugate ? conjugate(fresh[k]) : fresh[k];
    }
    __syncthreads();
    if (threadIdx.x == 0)
        *had = version;
}

#endif
