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
    constexpr unsigned PIECES = sizeof(stage) / sizeof(uint4);
    static_assert(offsetof(stage, tile) < sizeof(uint4), "the thread that copies it also sets it");
    auto *poisson = static_cast<const poisson_params *>(params);
    auto *stages = reinterpret_cast<stage *>(static_cast<char *>(arena) + WORK_BYTES);
    /* As many as a phase may have: to learn their number first would be another trip. */
    if (uint32_t piece = team_member(); piece < MOST_JOINED * PIECES) {
        if (!worker_kept_arena())
            reinterpret_cast<uint4 *>(stages)[piece] = global<const uint4>(poisson->stages + phase)[piece];
        if (piece % PIECES == 0)
            stages[piece / PIECES].tile = tile;
    }
    __syncthreads();
    if (poisson->times && tile == 0 && team_leads())
        poisson_note_time(poisson, stages);
    NO_UNROLL
    for (auto address = uint32_t(__cvta_generic_to_shared(stages));; address += sizeof(stage)) {
        const stage *stage = shared_at<struct stage>(&address);
        if (poisson->single)
            poisson_f32::stage_tile(stage, arena);
        else
            poisson_f64::stage_tile(stage, arena);
        if (!stage->goes_on)
            return;
        __syncthreads();
    }
}

#endif
