/* A module as it was written for version 1, with each form of kernel and argument, and each type of buffer.
 */
#include <lk_module.h>

LK_KERNEL(widen, (i), "adds up one of each type", LK_READ(uint8_t, a, ""), LK_READ(int32_t, b, ""),
          LK_READ(uint32_t, c, ""), LK_READ(int64_t, d, ""), LK_READ(uint64_t, e, ""), LK_READ(float, f, ""),
          LK_WRITE(double, y, "the sum"))
{
    y[i] = (double)a[i] + (double)b[i] + (double)c[i] + (double)d[i] + (double)e[i] + (double)f[i];
}

LK_KERNEL(scale, (i), "y = a y + b", LK_UPDATE(double, y, ""), LK_REAL(a, ""), LK_REAL_OR(b, 0.5, ""))
{
    y[i] = a * y[i] + b;
}

LK_KERNEL(number, (i, j), "gives each point its indices as digits", LK_WRITE_ARRAY(int32_t, y, ""),
          LK_INTEGER(width, 1, 9, "of a row"), LK_INTEGER_OR(base, 2, 100, 10, "of the digits"))
{
    if (i * width + j < y_length)
        y[i * width + j] = (int32_t)(i * base + j);
}

LK_KERNEL(append, (i), "adds the lengths and x", LK_READ_ARRAY(double, x, ""), LK_UPDATE_ARRAY(double, y, ""))
{
    if (i < x_length && i < y_length)
        y[i] += x[i] + (double)(100 * x_length + 1000 * y_length);
}

/* It relies on the header for <float.h>, <math.h> and <stdbool.h>. */
LK_SUM_KERNEL(volume, (i, j, k), "adds up the points' digits", LK_REAL_OR(square, 4, "of a factor"))
{
    bool counts = square < DBL_MAX;
    return counts ? sqrt(square) * (double)(100 * i + 10 * j + k) : 0;
}

#ifdef LK_CUDA
LK_TILE_KERNEL(stamp, 1, "gives each point its tile's number", LK_WRITE(uint32_t, y, ""))
{
    uint32_t *last = (uint32_t *)tile->scratch + LK_SCRATCH_BYTES / sizeof(uint32_t) - 1;
    if (threadIdx.x == 0)
        *last = tile->index;
    __syncthreads();
    for (int64_t at = tile->begin[0] + threadIdx.x; at < tile->end[0]; at += LK_TILE_THREADS)
        y[at] = *last;
}
#endif
