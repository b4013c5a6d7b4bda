/*
 * The kernel between the two FFTs. A block unfolds a tile of k and its images into shared memory, divides by
 * the eigenvalues, and folds them again.
 */
#ifndef BENCH_REFOLD_CUH
#define BENCH_REFOLD_CUH

#include "bench/fold.cuh"

/*
 * Folding centres on even points, and needs one more on either side. N - k is even where k is, unless N is
 * ODD: then a tile needs a halo at its far end as well. Larger tiles read less halo, but fewer share an SM.
 */
template <int DIMS, int ODD> struct tile {
    static constexpr int X = DIMS == 2 ? 64 : 32, Y = DIMS == 2 ? 8 : 4, Z = DIMS == 2 ? 1 : 4;
    static constexpr int ROW = X + 1 + ODD, PLANE = ROW * (Y + 1 + ODD),
                         POINTS = PLANE * (DIMS == 2 ? 1 : Z + 1 + ODD);
    static constexpr size_t BYTES = sizeof(double) * POINTS << DIMS;

    /* The k of a place in this block's shared memory. */
    static __device__ point k_at(point place)
    {
        return {{int(blockIdx.x) * X + place.at[0] - 1, int(blockIdx.y) * Y + place.at[1] - 1,
                 DIMS == 2 ? 0 : int(blockIdx.z) * Z + place.at[2] - 1}};
    }

    static __device__ void load(const folding &grid, int index, double *images)
    {
        point k = k_at({{index % ROW, index % PLANE / ROW, index / PLANE}});
        if (!k.within(grid.steps / 2 + 2))
            return;
        double x[1 << DIMS];
        unfold<DIMS>(grid, k, x);
#pragma unroll
        for (int image = 0; image < 1 << DIMS; image++) {
            double eigenvalue = 0;
#pragma unroll
            for (int axis = 0; axis < DIMS; axis++)
                eigenvalue += grid.waves[k.at[axis]].eigenvalues[image >> axis & 1];
            images[image * POINTS + index] = x[image] * __drcp_rn(eigenvalue);
        }
    }

    /* The images have as many centres in all as the tile has points. */
    static __device__ void store(const folding &grid, int centre, const double *images)
    {
        constexpr int CENTRES = X * Y * Z >> DIMS;
        const int image = centre / CENTRES, rest = centre % CENTRES, strides[3] = {1, ROW, PLANE};
        point place{{rest % (X / 2), rest / (X / 2) % (Y / 2), rest / (X * Y / 4)}}, k = k_at({}), m{};
        taps along[DIMS];
#pragma unroll
        for (int axis = 0; axis < DIMS; axis++) {
            int mirrored = image >> axis & 1, at = 2 * place.at[axis] + 1 + (mirrored & grid.steps);
            k.at[axis] += at;
            /* N / 2 is its own image. */
            if (2 * k.at[axis] + mirrored > grid.steps)
                return;
            m.at[axis] = (mirrored ? grid.steps - k.at[axis] : k.at[axis]) / 2;
            int middle = at * strides[axis], up = mirrored ? -strides[axis] : strides[axis];
            along[axis] = {{middle - up, middle, middle + up}, {1, 1, 1}};
        }
        store_folded<DIMS>(grid, m, images + image * POINTS, along);
    }
};

/* A block of BLOCK_THREADS for each tile of the k from 0 to N / 2. */
template <typename Tile> __global__ void __launch_bounds__(BLOCK_THREADS) refold(folding grid)
{
    extern __shared__ double images[];
    for (int index = threadIdx.x; index < Tile::POINTS; index += blockDim.x)
        Tile::load(grid, index, images);
    __syncthreads();
    for (int centre = threadIdx.x; centre < Tile::X * Tile::Y * Tile::Z; centre += blockDim.x)
        Tile::store(grid, centre, images);
}

#endif
