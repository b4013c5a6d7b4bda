/* The factors in a batch of lines. A warp has all their loads in flight at once. */
#ifndef KERNELS_SPMV_BATCH_CUH
#define KERNELS_SPMV_BATCH_CUH

#include "kernels/spmv/product.cuh"

template <typename T> struct batch {
    static constexpr unsigned LINES = batch_lines<T>;
    static constexpr uint32_t NO_COLUMN = UINT32_MAX;

    T values[LINES], xs[LINES];

    /* Loads up to `count` lines from `line` on. What is padding, or past them, is zero. */
    __device__ batch(product<T> &product, uint32_t line, uint32_t count)
    {
        uint32_t columns[LINES];
        uint32_t base = product.spmv->streams ? load<true>(product, line, count, columns)
                                              : load<false>(product, line, count, columns);
        UNROLL
        for (unsigned k = 0; k < LINES; k++) {
            uint32_t column = __shfl_sync(WHOLE_WARP, base, k) + columns[k];
            columns[k] = columns[k] ? column : NO_COLUMN;
        }
        product.await_arena();
        const T *near = product.near_x(), *far = global<const T>(product.spmv->x);
        if (product.has_all_near)
            gather(columns, [&](uint32_t column) { return near + (column - product.first_near); });
        else if (product.near)
            gather(columns, [&](uint32_t column) { return (column < product.near ? near : far) + column; });
        else
            gather(columns, [&](uint32_t column) { return far + column; });
    }

    template <bool streams, typename Item, typename Into>
    static __device__ void load_lines(const void *all, uint32_t line, uint32_t count, Into *into)
    {
        auto *first = global_at<const Item>(all, line * LINE_SLOTS + lane_index());
        UNROLL
        for (unsigned k = 0; k < LINES; k++)
            into[k] = k < count ? matrix_load<streams>(first + k * LINE_SLOTS) : Into{};
    }

    /* Loads the offsets and the values. Lane k gets the base of line k. */
    template <bool streams>
    __device__ uint32_t load(const product<T> &product, uint32_t line, uint32_t count, uint32_t *offsets)
    {
        const char *index = product.index(), *all = index + chunk_offsets_at(&product.chunk);
        uint32_t base = 0;
        if (lane_index() < min(count, LINES))
            base = matrix_load<streams>(reinterpret_cast<const uint32_t *>(index) + line + lane_index());
        if (product.chunk.width == sizeof(uint8_t))
            load_lines<streams, uint8_t>(all, line, count, offsets);
        else if (product.chunk.width == sizeof(uint16_t))
            load_lines<streams, uint16_t>(all, line, count, offsets);
        else
            load_lines<streams, uint32_t>(all, line, count, offsets);
        load_lines<streams, T>(product.values(), line, count, values);
        return base;
    }

    template <typename Place> __device__ void gather(const uint32_t *columns, Place place)
    {
        UNROLL
        for (unsigned k = 0; k < LINES; k++)
            xs[k] = columns[k] != NO_COLUMN ? *place(columns[k]) : T{};
    }
};

#endif
