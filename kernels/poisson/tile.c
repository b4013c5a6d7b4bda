/* Poisson solves on the CPU. */
#include "kernels/poisson/tile.h"

#include <stddef.h>

/* `sums` gets a half's outputs, for all lines side by side. */
static void multiply_half(const struct product *product, const double *values,
                          const double matrix[][MODE_PITCH], double sums[PLANE_HALF][PLANE_SIDE])
{
    for (uint32_t in = 0; in < product->length; in++) {
        double row[PLANE_SIDE];
        for (uint32_t line = 0; line < PLANE_SIDE; line++)
            row[line] = values[product->along_rows ? line * PLANE_PITCH + in : in * PLANE_PITCH + line];
        for (uint32_t out = 0; out < product->length; out++) {
            double weight = product->inverse ? matrix[in][out] : matrix[out][in];
#pragma omp simd
            for (uint32_t line = 0; line < PLANE_SIDE; line++)
                sums[out][line] += weight * row[line];
        }
    }
}

void plane_multiply(const struct stage *stage, struct plane_arena *arena, struct turn turn)
{
    const struct product *product = &stage->plane.products[turn.share->tag];
    uint32_t point_stride = product->along_rows ? 1 : PLANE_PITCH,
             line_stride = PLANE_PITCH + 1 - point_stride;
    const struct plane_modes *modes = &arena->modes[product->modes];
    const struct plane_gains *gains =
        product->with_gains ? plane_gains_of(&stage->plane, &stage->lines, stage->tile) : NULL;
    for (uint32_t half = 0; half < PLANE_SIDE; half += PLANE_HALF) {
        double sums[PLANE_HALF][PLANE_SIDE] = {{0}};
        multiply_half(product, arena->values[product->from] + half * point_stride, modes->of + half, sums);
        if (gains && half == 0)
            arena->values[0][PLANE_CORNER] = sums[0][0];
        for (uint32_t out = 0; out < PLANE_HALF; out++)
            for (uint32_t line = 0; line < PLANE_SIDE; line++)
                arena->values[!product->from][(half + out) * point_stride + line * line_stride] =
                    gains ? sums[out][line] * gains->of[half + out][line] : sums[out][line];
    }
}

void poisson_tile(const void *params, uint32_t phase, uint32_t tile)
{
    const struct poisson_params *poisson = params;
    const struct stage *stages = (const struct stage *)poisson->stages + phase;
    alignas(64) char work[MOST_ARENA_BYTES - STAGES_BYTES];
    if (poisson->modes)
        memcpy(work + offsetof(struct plane_arena, modes), poisson->modes, poisson->modes_bytes);
    if (poisson->times && tile == 0)
        note_time(poisson->times, stages);
    do {
        struct stage stage = *stages;
        stage.tile = tile;
        (stage.single ? poisson_stage_f32 : poisson_stage_f64)(&stage, work);
    } while (stages++->goes_on);
}
