/* Poisson solves on the CPU. */
#include "kernels/poisson/tile.h"

void poisson_tile(const void *params, uint32_t phase, uint32_t tile)
{
    const struct poisson_params *poisson = params;
    const struct stage *stages = &poisson->stages[phase];
    alignas(64) char work[WORK_BYTES];
    if (poisson->times && tile == 0)
        poisson_note_time(poisson, stages);
    for (uint32_t i = 0; i < stages->span; i++) {
        struct stage stage = stages[i];
        stage.tile = tile;
        (poisson->single ? poisson_stage_f32 : poisson_stage_f64)(&stage, work);
    }
}
