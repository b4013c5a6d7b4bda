#ifndef KERNELS_POISSON_TILE_H
#define KERNELS_POISSON_TILE_H

#include "kernels/poisson/stage.h"
#include "kernels/poisson/step.h"
#include "kernels/worker/turn.h"

void poisson_tile(const void *params, uint32_t phase, uint32_t tile);

void plane_multiply(const struct stage *stage, struct plane_arena *arena, struct turn turn);

void poisson_stage_f32(const struct stage *stage, void *work);
void poisson_stage_f64(const struct stage *stage, void *work);

/* The factors that a tile of a tridiagonal stage starts with. */
void poisson_factors_f32(const struct stage *stage, void *work);
void poisson_factors_f64(const struct stage *stage, void *work);

#endif
