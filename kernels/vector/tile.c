#include "kernels/vector/tile.h"

#include "kernels/sums/tile.h"
#include "kernels/worker/lanes.h"

/* With beta 0, y is not even read: it may hold NaN. */
#define AXPY_LOOPS(term)                                                                            \
    if (beta == 0) {                                                                                \
        _Pragma("omp simd") for (size_t i = 0; i < count; i++) y[i] = alpha * (term);               \
    } else {                                                                                        \
        _Pragma("omp simd") for (size_t i = 0; i < count; i++) y[i] = alpha * (term) + beta * y[i]; \
    }

#define TYPED_OPERATIONS(real)                                                       \
    static void axpy_##real(const struct axpy *axpy, uint64_t first, uint32_t count) \
    {                                                                                \
        typedef real element;                                                        \
        const element *x = (const element *)axpy->x + first, *d = axpy->d;           \
        element *y = (element *)axpy->y + first;                                     \
        element alpha = (element)axpy->alpha, beta = (element)axpy->beta;            \
        if (d) {                                                                     \
            AXPY_LOOPS(d[first + i] * x[i])                                          \
        } else {                                                                     \
            AXPY_LOOPS(x[i])                                                         \
        }                                                                            \
    }                                                                                \
                                                                                     \
    static double dot_##real(const struct dot *dot, uint64_t first, uint32_t count)  \
    {                                                                                \
        typedef real element;                                                        \
        const element *x = (const element *)dot->x + first, *d = dot->d;             \
        const element *y = (const element *)dot->y + first;                          \
        double sum = 0;                                                              \
        if (d)                                                                       \
            LANES_SUM(double, sum, i, 0, count, (double)d[first + i] * x[i] * y[i]); \
        else                                                                         \
            LANES_SUM(double, sum, i, 0, count, (double)x[i] * y[i]);                \
        return sum;                                                                  \
    }

TYPED_OPERATIONS(float)
TYPED_OPERATIONS(double)

void dot_tile(const void *params, uint32_t phase, uint32_t tile)
{
    const struct vector_params *vector = params;
    if (phase > 0) {
        sums_tile(vector->sums, vector->tiles, phase, tile, (double[SUMS * WARP_THREADS]){0});
        return;
    }
    uint64_t first = (uint64_t)tile * vector->tile;
    uint32_t count = tile_share(vector->length, vector->tile, tile);
    for (unsigned i = 0; i < vector->axpy_count; i++)
        (vector->single ? axpy_float : axpy_double)(&vector->axpys[i], first, count);
    struct sum sum = {{0}};
    for (unsigned i = 0; i < vector->dot_count; i++)
        sum.of[i] = (vector->single ? dot_float : dot_double)(&vector->dots[i], first, count);
    if (vector->dot_count)
        vector->sums[tile] = sum;
}
