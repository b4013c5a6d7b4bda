#ifndef KERNELS_POISSON_TILE_CUH
#define KERNELS_POISSON_TILE_CUH

#include <math.h>

#include "kernels/poisson/step.h"
#include "kernels/worker/divisor.h"
#include "kernels/worker/turn.h"

/* The kinds are compiled together, and these files use plain names. */
namespace poisson
{
#include "kernels/poisson/tensor.cuh"

#define TENSOR_MULTIPLY tensor_multiply

namespace f32
{
using real = float;
#include "kernels/poisson/typed/stages.h"
} // namespace f32

namespace f64
{
using real = double;
#include "kernels/poisson/typed/stages.h"
} // namespace f64

/*
 * A short program stays from phase to phase and from job to job. Of a longer one a tile takes as many stages
 * as a phase may have: to learn their number first would be another trip. Few warps do this, since what all
 * of them run takes eight times as long.
 */
PORTABLE void settle(const poisson_params *poisson, uint32_t phase, uint32_t tile, stage *stages)
{
    constexpr unsigned PIECES = sizeof(stage) / sizeof(uint4), THREADS = MOST_JOINED * PIECES;
    static_assert(offsetof(stage, tile) < sizeof(uint4), "the thread that copies it also sets it");
    uint32_t piece = team_member();
    if (piece >= THREADS)
        return;
    if (!(poisson->is_short ? worker_kept_step() : worker_kept_arena())) {
        reinterpret_cast<uint4 *>(stages)[piece] =
            global<const uint4>(poisson->stages)[(poisson->is_short ? 0 : phase * PIECES) + piece];
        auto *modes = reinterpret_cast<uint4 *>(reinterpret_cast<plane_arena *>(stages + MOST_JOINED)->modes);
#pragma unroll 4
        for (uint32_t i = piece; i < poisson->modes_bytes / sizeof(uint4); i += THREADS)
            modes[i] = global<const uint4>(poisson->modes)[i];
    }
    if (piece % PIECES == 0)
        stages[piece / PIECES].tile = tile;
}

PORTABLE void run(const poisson_params *poisson, uint32_t phase, uint32_t tile, void *arena)
{
    auto *stages = static_cast<stage *>(arena);
    char *work = static_cast<char *>(arena) + STAGES_BYTES;
    settle(poisson, phase, tile, stages);
    stages += poisson->is_short ? phase : 0;
    __syncthreads();
    if (tile == 0 && poisson->times && team_leads())
        note_time(poisson->times, stages);
    NO_UNROLL
    for (const stage *stage = stages;; stage++) {
        stage = anew(stage);
        if (stage->single)
            f32::stage_tile(stage, anew(work));
        else
            f64::stage_tile(stage, anew(work));
        if (!stage->goes_on)
            return;
        __syncthreads();
    }
}

} // namespace poisson

PORTABLE void poisson_tile(const void *params, uint32_t phase, uint32_t tile, void *arena)
{
    poisson::run(static_cast<const poisson_params *>(params), phase, tile, arena);
}

#endif
