/* A thread has the same elements in each operation of a tile, so no barrier lies between them. */
#ifndef KERNELS_VECTOR_TILE_CUH
#define KERNELS_VECTOR_TILE_CUH

#include "kernels/sums/tile.h"
#include "kernels/vector/step.h"

/* A thread's elements of a tile, with all its loads in flight at once. */
template <typename T> struct elements {
    static constexpr int EACH = VECTOR_TILE / BLOCK_THREADS;
    T at[EACH];

    /* `first` is the thread's, and `left` counts from there. What is not read is `otherwise`. */
    __device__ elements(const void *vector, uint64_t first, int32_t left, T otherwise)
    {
        const T *from = global_at<const T>(vector, first);
        UNROLL
        for (int k = 0; k < EACH; k++)
            at[k] = k * BLOCK_THREADS < left ? from[k * BLOCK_THREADS] : otherwise;
    }
};

/* With beta 0, y is not even read: it may hold NaN. */
template <typename T> PORTABLE void vector_axpy(const axpy &axpy, uint64_t first, int32_t left)
{
    auto alpha = T(axpy.alpha), beta = T(axpy.beta);
    elements<T> x(axpy.x, first, left, 0), y(axpy.y, first, beta == 0 ? 0 : left, 0),
        d(axpy.d ? axpy.d : axpy.x, first, axpy.d ? left : 0, 1);
    T *to = global_at<T>(axpy.y, first);
    UNROLL
    for (int k = 0; k < x.EACH; k++)
        if (k * BLOCK_THREADS < left)
            to[k * BLOCK_THREADS] = fma(alpha, d.at[k] * x.at[k], beta * y.at[k]);
}

template <typename T> PORTABLE double vector_dot(const dot &dot, uint64_t first, int32_t left)
{
    elements<T> x(dot.x, first, left, 0), y(dot.y, first, left, 0),
        d(dot.d ? dot.d : dot.x, first, dot.d ? left : 0, 1);
    double sum = 0;
    UNROLL
    for (int k = 0; k < x.EACH; k++)
        sum = fma(double{d.at[k]} * x.at[k], double{y.at[k]}, sum);
    return sum;
}

template <typename T> PORTABLE struct sum vector_share(const vector_params *vector, uint32_t tile)
{
    uint64_t first = uint64_t{tile} * vector->tile + thread_index();
    auto left = int32_t(tile_share(vector->length, vector->tile, tile) - thread_index());
    NO_UNROLL
    for (unsigned i = 0; i < vector->axpy_count; i++)
        vector_axpy<T>(vector->axpys[i], first, left);
    struct sum share = {{0, 0}};
    NO_UNROLL
    for (unsigned i = vector->dot_count; i > 0; i--)
        share = {{vector_dot<T>(vector->dots[i - 1], first, left), share.of[0]}};
    return share;
}

PORTABLE void dot_tile(const void *params, uint32_t phase, uint32_t tile, void *arena)
{
    auto *vector = static_cast<const vector_params *>(params);
    auto *storage = static_cast<double *>(arena);
    if (phase > 0) {
        sums_tile(vector->sums, vector->tiles, phase, tile, storage);
        return;
    }
    struct sum share =
        vector->single ? vector_share<float>(vector, tile) : vector_share<double>(vector, tile);
    if (vector->dot_count)
        sums_leave(vector->sums + tile, share, vector->dot_count > 1, storage);
}

#endif
