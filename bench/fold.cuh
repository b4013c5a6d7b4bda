/*
 * The kernels that make a sine transform of N - 1 points out of a real FFT of N. Extend x to be odd about the
 * walls 0 and N, and *fold* it:
 *
 *     y[m] = x[2m + 1] - x[2m - 1] + x[2m],     y[N - m] = x[2m + 1] - x[2m - 1] - x[2m].
 *
 * With C[k] - i S[k] the FFT of y, the sine transform *unfolds* as
 *
 *     X[k] = C[k] / (4 sin(pi k / N)) + S[k] / 2,     X[N - k] = C[k] / (4 sin(pi k / N)) - S[k] / 2.
 *
 * Both steps are local, and commute with all that is done along other axes. So one kernel takes all axes at
 * once, the FFT has all dimensions, and nothing is transposed. A thread works on the 2^DIMS *images* of a
 * point: bit a of an image's number says that it is mirrored along axis a.
 */
#ifndef BENCH_FOLD_CUH
#define BENCH_FOLD_CUH

#include "bench/grid.cuh"

/* What unfolding needs for one k, on any axis. */
struct alignas(32) wave {
    double cosine, sine;   /* the weights of C and S, as the spectrum has them at an index from 0 to N / 2 */
    double eigenvalues[2]; /* of k and N - k */
};

struct folding {
    int steps;          /* N */
    double *f, *folded; /* with N - 1 and N points along each axis */
    double2 *spectrum;  /* of `folded` */
    int pitch;          /* of the spectrum's rows */
    const wave *waves;  /* for k from -1 to N / 2 + 1 */
};

/* Where x[2m - 1], x[2m] and x[2m + 1] are along an axis. */
struct taps {
    int offset[3];
    double sign[3];
};

template <int AXES> __device__ __forceinline__ void fold(const double *x, const taps *along, double *y)
{
    if constexpr (AXES == 0) {
        *y = *x;
    } else {
        constexpr int HALF = 1 << (AXES - 1);
        const taps &tap = along[AXES - 1];
        double part[3][HALF];
#pragma unroll
        for (int i = 0; i < 3; i++)
            fold<AXES - 1>(x + tap.offset[i], along, part[i]);
#pragma unroll
        for (int i = 0; i < HALF; i++) {
            double even = tap.sign[2] * part[2][i] - tap.sign[0] * part[0][i], odd = tap.sign[1] * part[1][i];
            y[i] = even + odd;
            y[HALF + i] = even - odd;
        }
    }
}

/* N is 0 again, as the FFT has that period. */
template <int DIMS> __device__ __forceinline__ point mirror(point p, int image, int steps)
{
#pragma unroll
    for (int axis = 0; axis < DIMS; axis++)
        if (image >> axis & 1 && p.at[axis])
            p.at[axis] = steps - p.at[axis];
    return p;
}

template <int DIMS>
__device__ __forceinline__ void store_folded(const folding &grid, point m, const double *x, const taps *along)
{
    double y[1 << DIMS];
    fold<DIMS>(x, along, y);
#pragma unroll
    for (int image = 0; image < 1 << DIMS; image++)
        grid.folded[mirror<DIMS>(m, image, grid.steps).index(grid.steps)] = y[image];
}

/* On an axis but the first, C and S are complex, and come from the entries at k and -k. This doubles them. */
__device__ __forceinline__ void unfold_pair(double2 &low, double2 &high, const wave &w)
{
    double2 c{w.cosine * (low.x + high.x), w.cosine * (low.y + high.y)},
        s{w.sine * (high.y - low.y), w.sine * (low.x - high.x)};
    low = {c.x + s.x, c.y + s.y};
    high = {c.x - s.x, c.y - s.y};
}

/* Gives the images of X[k], each times 2^(DIMS - 1). */
template <int DIMS> __device__ __forceinline__ void unfold(const folding &grid, point k, double *x)
{
    constexpr int ROWS = 1 << (DIMS - 1);
    point source{};
#pragma unroll
    for (int axis = 0; axis < DIMS; axis++)
        source.at[axis] = min(abs(k.at[axis]), grid.steps - k.at[axis]);
    double2 z[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        point p = mirror<DIMS>(source, 2 * row, grid.steps);
        z[row] = grid.spectrum[(p.at[2] * grid.steps + p.at[1]) * grid.pitch + p.at[0]];
    }
#pragma unroll
    for (int axis = 1; axis < DIMS; axis++)
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            if (int bit = 1 << (axis - 1); row & bit)
                unfold_pair(z[row ^ bit], z[row], grid.waves[k.at[axis]]);
    wave w = grid.waves[k.at[0]];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        x[2 * row] = w.cosine * z[row].x - w.sine * z[row].y;
        x[2 * row + 1] = w.cosine * z[row].x + w.sine * z[row].y;
    }
}

/* f holds x[1] to x[N - 1]. */
__device__ __forceinline__ taps taps_in_f(int m, int steps, int stride)
{
    taps tap;
#pragma unroll
    for (int i = 0; i < 3; i++) {
        int j = 2 * m - 1 + i;
        tap.offset[i] = (min(max(j, 1), steps - 1) - 1) * stride;
        tap.sign[i] = j == 0 || j == steps ? 0 : j < 0 || j > steps ? -1 : 1;
    }
    return tap;
}

/* A thread for each m from 0 to N / 2. */
template <int DIMS> __global__ void fold_f(folding grid)
{
    point m = point_of_thread();
    if (!m.within(grid.steps / 2 + 1))
        return;
    taps along[DIMS];
#pragma unroll
    for (int axis = 0, stride = 1; axis < DIMS; axis++, stride *= grid.steps - 1)
        along[axis] = taps_in_f(m.at[axis], grid.steps, stride);
    store_folded<DIMS>(grid, m, grid.f, along);
}

/* A thread for each k from 1 to N / 2. */
template <int DIMS> __global__ void unfold_u(folding grid)
{
    point place = point_of_thread(), k{{place.at[0] + 1, place.at[1] + 1, place.at[2] + 1}};
    if (!place.within(grid.steps / 2))
        return;
    double x[1 << DIMS];
    unfold<DIMS>(grid, k, x);
    int first = point{{1, 1, 1}}.index(grid.steps - 1);
#pragma unroll
    for (int image = 0; image < 1 << DIMS; image++)
        grid.f[mirror<DIMS>(k, image, grid.steps).index(grid.steps - 1) - first] = x[image];
}

#endif
