/* The factors in a batch of lines. A warp has all their loads in flight at once. */
#ifndef KERNELS_SPMV_BATCH_CUH
#define KERNELS_SPMV_BATCH_CUH

#include "kernels/spmv/product.cuh"

#ifndef STREAM
#define STREAM(p) __ldcs(p)
#endif

template <typename T> struct batch {
    static constexpr unsigned LINES = batch_lines<T>;

    T values[LINES], xs[LINES];

    template <typename Offset>
    static __device__ void load_offsets(const char *all, uint32_t line, uint32_t count, uint32_t *offsets)
    {
        auto *first = global_at<const Offset>(all, line * LINE_SLOTS + lane_index());
        UNROLL
        for (unsigned k = 0; k < LINES; k++)
            offsets[k] = k < count ? STREAM(first + k * LINE_SLOTS) : 0;
    }

    /*
     * Loads up to `count` lines from `line` on. What is padding, or past them, is zero. The matrix is read
     * once, so it is the first to be evicted.
     */
    __device__ batch(const product<T> &product, uint32_t line, uint32_t count)
    {
        const char *index = product.index(), *all = index + chunk_offsets_at(&product.chunk);
        uint32_t columns[LINES], base = 0;
        if (lane_index() < min(count, LINES))
            base = STREAM(reinterpret_cast<const uint32_t *>(index) + line + lane_index());
        if (product.chunk.width == sizeof(uint8_t))
            load_offsets<uint8_t>(all, line, count, columns);
        else if (product.chunk.width == sizeof(uint16_t))
            load_offsets<uint16_t>(all, line, count, columns);
        else
            load_offsets<uint32_t>(all, line, count, columns);
        const T *first = global_at<const T>(product.values(), line * LINE_SLOTS + lane_index());
        UNROLL
        for (unsigned k = 0; k < LINES; k++)
            values[k] = k < count ? STREAM(first + k * LINE_SLOTS) : T{};
        UNROLL
        for (unsigned k = 0; k < LINES; k++) {
            uint32_t column = __shfl_sync(WHOLE_WARP, base, k) + columns[k];
            columns[k] = columns[k] ? column : UINT32_MAX;
        }
        /* Among the shuffles, the compiler would wait for each load before it issued the next. */
        const T *x = product.x;
        asm volatile("" : "+l"(x)::"memory");
        UNROLL
        for (unsigned k = 0; k < LINES; k++)
            xs[k] = columns[k] != UINT32_MAX ? x[columns[k]] : T{};
    }
};

#endif
