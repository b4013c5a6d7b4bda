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
    uint4 window[WINDOW_BYTES / sizeof(uint4)];
    T carries[CHUNK_BATCHES];
    uint32_t carry_rows[CHUNK_BATCHES];
    chunk chunks[BLOCK_WARPS]; /* a copy for each warp, which leaves the registers to loads in flight */
    uint32_t tile;             /* stored by every thread, all alike */
};

static_assert(sizeof(spmv_arena<double2>) <= ARENA_BYTES);

/* With beta 0, y is not even read: it may hold NaN. */
template <typename T> PORTABLE void spmv_store(const spmv_target *target, uint32_t row, T sum)
{
    T *y = global<T>(target->y) + row, kept = {};
    T alpha = scalar_from<T>(target->alpha), beta = scalar_from<T>(target->beta);
    if (!is_zero(beta))
        kept = times_plus(beta, *y, kept);
    *y = times_plus(alpha, sum, kept);
}

/* What `streams` is the first to be evicted. */
template <bool streams, typename T> PORTABLE T matrix_load(const T *address)
{
    return streams ? __ldcs(address) : *address;
}

/* One chunk's product. */
template <typename T> struct product {
    const spmv_params *spmv;
    const struct chunk &chunk;
    spmv_arena<T> *arena;
    bool owes_barrier; /* before the arena can be used */

    /* Each thread meets the barrier once, and as late as it can, so that its loads are under way by then. */
    __device__ void await_arena()
    {
        if (owes_barrier) {
            __pipeline_wait_prior(0);
            asm volatile("barrier.sync 1;" ::: "memory");
        }
        owes_barrier = false;
    }

    /* The column whose element of x is the first in the arena. */
    __device__ uint32_t first_near() const
    {
        return chunk.first_col / WINDOW_ALIGN * WINDOW_ALIGN;
    }

    __device__ const T *near_x() const
    {
        return reinterpret_cast<const T *>(arena->window);
    }

    /* It begins where a ranked chunk's sums end, and goes on through the window. */
    __device__ T *hot_x() const
    {
        return reinterpret_cast<T *>(arena) + RANKED_CHUNK_ROWS;
    }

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
            global<T>(spmv->partials)[arena->tile] = sum;
        else
            spmv_store(spmv_rows_target(spmv), chunk.first_row + row, sum);
    }
};

/*
 * Copies the chunk's window of x into the arena. The last warps do it, since in a small chunk they have
 * nothing else to do. These are plain loads: asynchronous copies from the host take half a microsecond
 * longer.
 */
template <typename T> PORTABLE void spmv_take_window(product<T> *product)
{
    constexpr unsigned EACH = (WINDOW_BYTES / sizeof(uint4) + BLOCK_THREADS - 1) / BLOCK_THREADS;
    uint32_t count = product->chunk.first_col + product->chunk.window - product->first_near();
    product->owes_barrier = true;
    uint32_t pieces = (count * uint32_t{sizeof(T)} + sizeof(uint4) - 1) / sizeof(uint4);
    uint32_t at = (BLOCK_WARPS - 1 - warp_index()) * WARP_THREADS + lane_index();
    if (at >= pieces)
        return;
    auto *from = global<const uint4>(global<const T>(product->spmv->x) + product->first_near()) + at;
    uint4 loaded[EACH] = {};
    UNROLL
    for (unsigned k = 0; k < EACH; k++)
        if (at + k * BLOCK_THREADS < pieces)
            loaded[k] = from[k * BLOCK_THREADS];
    UNROLL
    for (unsigned k = 0; k < EACH; k++)
        if (at + k * BLOCK_THREADS < pieces)
            product->arena->window[at + k * BLOCK_THREADS] = loaded[k];
}

/* Starts the most popular elements of x on their way into the arena, unless they are there. */
template <typename T> PORTABLE void spmv_take_hot(product<T> *product)
{
    product->owes_barrier = true;
    if (worker_kept_arena())
        return;
    NO_UNROLL
    for (uint32_t at = thread_index(); at < HOT_COLUMNS(sizeof(T)) * sizeof(T) / sizeof(uint4);
         at += BLOCK_THREADS)
        __pipeline_memcpy_async(reinterpret_cast<uint4 *>(product->hot_x()) + at,
                                global<const uint4>(product->spmv->x) + at, sizeof(uint4));
    __pipeline_commit();
}

/* Copies the matrix's values into the plan's transposed chunk, if they have changed. */
template <typename T> PORTABLE void spmv_refresh(const product<T> &product, uint32_t tile)
{
    const mirror &mirror = product.spmv->mirror;
    uint64_t version = *global<const uint64_t>(mirror.version),
             *had = global<uint64_t>(mirror.versions) + tile;
    if (*had == version)
        return;
    constexpr unsigned IN_FLIGHT = 4;
    auto *sources = global_at<const int64_t>(mirror.sources, uint64_t{product.chunk.first_line} * LINE_SLOTS);
    T *values = const_cast<T *>(product.values());
    uint32_t slots = product.chunk.lines * LINE_SLOTS;
    NO_UNROLL
    for (uint32_t first = thread_index(); first < slots; first += IN_FLIGHT * BLOCK_THREADS) {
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
    if (thread_index() == 0)
        *had = version;
}

#endif
