/* What the peers of a Poisson solve share. Here axis 0 is the fastest, as x is in a launch. */
#ifndef BENCH_GRID_CUH
#define BENCH_GRID_CUH

#include <cmath>

#include "bench/placed.cuh"

template <typename T> T *place_vector(const std::vector<T> &items)
{
    return static_cast<T *>(place_bytes(items.data(), items.size() * sizeof(T)));
}

struct placed_grid : placed_problem {
    const int side, dims;
    const int steps; /* from wall to wall */
    double *const f;

    placed_grid(const problem &posed, const char *peer)
        : placed_problem(posed, peer), side(posed.side), dims(posed.dims), steps(side + 1),
          f(static_cast<double *>(place_bytes(posed.start, posed.rows * sizeof(double))))
    {
        answer = f;
    }

    /* One axis's share, times what two plain sine transforms multiply a grid by. */
    double scaled_eigenvalue(int mode) const
    {
        return pow(2 * sin(M_PI * mode / (2 * steps)) / posed.spacing, 2) * pow(steps / 2.0, dims);
    }

    /* Runs a kernel with a thread for each of `extent` points along every axis, and perhaps some more. */
    template <typename... Parameters, typename... Arguments>
    void launch(void (*kernel)(Parameters...), int extent, cudaStream_t stream, Arguments... arguments) const
    {
        dim3 threads = dims == 2 ? dim3(32, 8) : dim3(32, 4, 2);
        kernel<<<cover(extent, threads), threads, 0, stream>>>(arguments...);
        must(cudaGetLastError());
    }

    /* How many tiles it takes. */
    dim3 cover(unsigned extent, dim3 tile) const
    {
        return {(extent - 1) / tile.x + 1, (extent - 1) / tile.y + 1,
                dims == 2 ? 1 : (extent - 1) / tile.z + 1};
    }
};

/* In two dimensions at[2] is 0. */
struct point {
    int at[3];

    __device__ bool within(int extent) const
    {
        return at[0] < extent && at[1] < extent && at[2] < extent;
    }

    /* In an array with `pitch` elements along every axis. */
    __device__ int index(int pitch) const
    {
        return (at[2] * pitch + at[1]) * pitch + at[0];
    }
};

__device__ inline point point_of_thread()
{
    return {{int(blockIdx.x * blockDim.x + threadIdx.x), int(blockIdx.y * blockDim.y + threadIdx.y),
             int(blockIdx.z * blockDim.z + threadIdx.z)}};
}

#endif
