/* The factors in a batch of lines. A warp has all their loads in flight at once. */
#ifndef KERNELS_SPMV_BATCH_CUH
#define KERNELS_SPMV_BATCH_CUH

#include "kernels/spmv/product.cuh"

/* Where a lane reads a line. An SM issues instructions hardly faster than memory needs, so this is kept at
 * hand. */
template <typename T> struct cursor {
    const T *value;
    const char *index;
    uint32_t offset_at, base_at; /* in bytes from `index`. Lane k reads the base of the k-th line from here */
    uint32_t width;

    __device__ cursor(const product<T> &product, uint32_t line)
        : index(product.index()), width(product.chunk.width)
    {
        uint32_t slot = line * LINE_SLOTS + lane_index();
        value = global_at<const T>(product.values(), slot);
        offset_at = chunk_offsets_at(&product.chunk) + slot * width;
        base_at = (line + lane_index()) * sizeof(int32_t);
    }

    __device__ void advance(uint32_t lines)
    {
        value += lines * LINE_SLOTS;
        offset_at += lines * LINE_SLOTS * width;
        base_at += lines * sizeof(int32_t);
    }
};

template <typename T> struct batch {
    static constexpr unsigned LINES = batch_lines<T>;
    static constexpr uint32_t NO_COLUMN = UINT32_MAX;

    T values[LINES], xs[LINES];

    /* Loads up to `count` lines. What is padding, or past them, is zero. */
    __device__ batch(product<T> &product, const cursor<T> &at, uint32_t count)
    {
        uint32_t columns[LINES];
        int32_t bases =
            product.spmv->streams ? load<true>(at, count, columns) : load<false>(at, count, columns);
        UNROLL
        for (unsigned k = 0; k < LINES; k++) {
            int32_t base = __shfl_sync(WHOLE_WARP, bases, k);
            columns[k] += base;
            columns[k] = int32_t(columns[k]) > base ? columns[k] : NO_COLUMN;
        }
        const T *near = product.near_x(), *hot = product.hot_x(), *far = global<const T>(product.spmv->x);
        uint32_t way = product.spmv->gather, first_near = product.first_near();
        product.await_arena();
        if (way == GATHER_WINDOW)
            gather(columns, [=](uint32_t column) { return near + (column - first_near); });
        else if (way == GATHER_HOT)
            gather(columns,
                   [=](uint32_t column) { return (column < HOT_COLUMNS(sizeof(T)) ? hot : far) + column; });
        else
            gather(columns, [=](uint32_t column) { return far + column; });
    }

    template <bool streams, typename Offset>
    static __device__ void load_offsets(const char *first, uint32_t *offsets)
    {
        UNROLL
        for (unsigned k = 0; k < LINES; k++)
            offsets[k] = matrix_load<streams>(global<const Offset>(first) + k * LINE_SLOTS);
    }

    /* Gives lane k the base of line k. Offsets are read past `count` too, but no column is above those lines'
     * base. */
    template <bool streams> __device__ int32_t load(const cursor<T> &at, uint32_t count, uint32_t *offsets)
    {
        int32_t base = lane_index() < min(count, LINES)
                           ? matrix_load<streams>(global<const int32_t>(at.index + at.base_at))
                           : INT32_MAX;
        if (at.width == sizeof(uint8_t))
            load_offsets<streams, uint8_t>(global_at<const char>(at.index, at.offset_at), offsets);
        else if (at.width == sizeof(uint16_t))
            load_offsets<streams, uint16_t>(global_at<const char>(at.index, at.offset_at), offsets);
        else
            load_offsets<streams, uint32_t>(global_at<const char>(at.index, at.offset_at), offsets);
        UNROLL
        for (unsigned k = 0; k < LINES; k++)
            values[k] =
                k == 0 || k < count ? matrix_load<streams>(global<const T>(at.value) + k * LINE_SLOTS) : T{};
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
