/* What the GPU's two ways through a chunk share: the arena, and where x comes from. */
#ifndef KERNELS_SPMV_CHUNK_CUH
#define KERNELS_SPMV_CHUNK_CUH

#include "kernels/spmv/step.h"
#include "kernels/worker/block.cuh"

enum { ENTRIES_EACH = CHUNK_ENTRIES / BLOCK_THREADS, ROWS_EACH = CHUNK_ROWS / BLOCK_THREADS };

template <typename T> struct spmv_arena {
    T products[CHUNK_ENTRIES];         /* before them, the chunk's window of x */
    uint16_t row_ends[CHUNK_ROWS + 1]; /* from the second place on; the first is 0 */
};

static_assert(sizeof(spmv_arena<double>) <= ARENA_BYTES);

/*
 * A chunk's arrays. Making one starts the window on its way, so that PCIe and the matrix are read at once.
 * These are plain loads, since asynchronous copies from the host take half a microsecond longer.
 */
template <typename T, bool windowed> struct chunk_view {
    const T *values, *x;
    const int32_t *columns;
    const uint16_t *row_ends;
    uint32_t first_col = 0, pieces = 0;
    uint4 first_piece = make_uint4(0, 0, 0, 0);

    __device__ chunk_view(const spmv_params *spmv, const chunk &chunk)
        : values(global_at<const T>(spmv->a.values, chunk.first_entry)), x(global<const T>(spmv->x)),
          columns(global_at<const int32_t>(spmv->a.columns, chunk.first_entry)),
          row_ends(global_at<const uint16_t>(spmv->a.row_ends, chunk.first_row))
    {
        if (!windowed)
            return;
        first_col = chunk.first_col / WINDOW_ALIGN * WINDOW_ALIGN;
        pieces = divide_up((chunk.first_col + chunk.window - first_col) * sizeof(T), sizeof(uint4));
        if (threadIdx.x < pieces)
            first_piece = reinterpret_cast<const uint4 *>(x + first_col)[threadIdx.x];
    }

    /* The whole block calls this before x_at(). */
    __device__ void await_x(spmv_arena<T> *arena)
    {
        if (!windowed)
            return;
        auto *window = reinterpret_cast<uint4 *>(arena->products);
        NO_UNROLL
        for (uint32_t i = threadIdx.x + BLOCK_THREADS; i < pieces; i += BLOCK_THREADS)
            window[i] = reinterpret_cast<const uint4 *>(x + first_col)[i];
        window[threadIdx.x] = first_piece;
        x = arena->products;
        __syncthreads();
    }

    __device__ T x_at(int32_t column) const
    {
        return x[uint32_t(column) - first_col];
    }
};

#endif
