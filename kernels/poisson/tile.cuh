#ifndef KERNELS_POISSON_TILE_CUH
#define KERNELS_POISSON_TILE_CUH

#include <math.h>

#include "kernels/poisson/step.h"
#include "kernels/poisson/tensor.cuh"
#include "kernels/worker/team.h"

#define TENSOR_MULTIPLY tensor_multiply

namespace poisson_f32
{
using real = float;
#include "kernels/poisson/typed/stages.h"
} // namespace poisson_f32

namespace poisson_f64
{
using real = double;
#include "kernels/poisson/typed/stages.h"
} // namespace poisson_f64

PORTABLE void poisson_tile(const void *params, uint32_t phase, uint32_t tile, void *arena)
{
    auto *poisson = static_cast<const poisson_params *>(params);
    auto *stages = static_cast<stage *>(arena);
    /* As many as a phase may have: to learn their number first would be another trip. */
    if (!worker_kept_arena() && threadIdx.x < MOST_JOINED * sizeof(stage) / sizeof(uint4))
        static_cast<uint4 *>(arena)[threadIdx.x] = global<const uint4>(poisson->stages + phase)[threadIdx.x];
    __syncthreads();
    if (poisson->times && tile == 0 && threadIdx.x == 0)
        poisson_note_time(poisson, stages);
    NO_UNROLL
    for (uint32_t i = 0;;) {
        if (poisson->single)
            poisson_f32::stage_tile(&stages[i], tile, &stages[MOST_JOINED]);
        else
            poisson_f64::stage_tile(&stages[i], tile, &stages[MOST_JOINED]);
        if (++i == stages->span)
            return;
        __syncthreads();
    }
}

#endif
