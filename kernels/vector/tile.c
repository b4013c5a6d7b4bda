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

#define TYPED_OPERATIONS(real)                                                                             \
    static void axpy_##real(const struct axpy *axpy, const void *weights, uint64_t offset, uint32_t count) \
    {                                                                                                      \
        typedef real element;                                                                              \
        const element *x = (const element *)(axpy->x + offset), *d = weights;                              \
        element *y = (element *)(axpy->y + offset), alpha = (element)axpy->alpha,                          \
                beta = (element)axpy->beta;                                                                \
        if (d) {                                                                                           \
            AXPY_LOOPS(d[i] * x[i])                                                                        \
        } else {                                                                                           \
            AXPY_LOOPS(x[i])                                                                               \
        }                                                                                                  \
    }                                                                                                      \
                                                                                                           \
    static double dot_##real(const struct dot *dot, const void *weights, uint64_t offset, uint32_t count)  \
    {                                                                                                      \
        typedef real element;                                                                              \
        const element *x = (const element *)(dot->x + offset), *y = (const element *)(dot->y + offset),    \
                      *d = weights;                                                                        \
        double sum = 0;                                                                                    \
        if (d)                                                                                             \
            LANES_SUM(double, sum, i, 0, count, (double)d[i] * x[i] * y[i]);                               \
        else                                                                                               \
            LANES_SUM(double, sum, i, 0, count, (double)x[i] * y[i]);                                      \
        return sum;                                                                                        \
    }

TYPED_OPERATIONS(float)
TYPED_OPERATIONS(double)

void dot_tile(const void *params, uint32_t phase, uint32_t tile)
{
    const struct vector_params *vector = params;
    if (phase > 0) {
        sums_tile(vector->sums, vector->tiles, phase, tile, NULL);
        return;
    }
    uint32_t stretch = vector_stretch(vector, tile);
    uint64_t offset = (uint64_t)stretch * vector->tile_bytes;
    uint32_t count = tile_share(vector->bytes, vector->tile_bytes, stretch) /
                     (vector->single ? sizeof(float) : sizeof(double));
    struct sum sum = {{0}};
    for (unsigned k = 0; k < MOST_AXPYS + SUMS; k++) {
        if (!vector_has(vector->traits, k, VECTOR_THERE))
            continue;
        const char *d = vector_has(vector->traits, k, VECTOR_WEIGHED) ? vector->d + offset : NULL;
        if (k < MOST_AXPYS)
            (vector->single ? axpy_float : axpy_double)(&vector->axpys[k], d, offset, count);
        else
            sum.of[k - MOST_AXPYS] =
                (vector->single ? dot_float : dot_double)(&vector->dots[k - MOST_AXPYS], d, offset, count);
    }
    if (vector->sums)
        vector->sums[stretch] = sum;
}
