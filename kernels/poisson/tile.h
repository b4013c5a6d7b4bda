#ifndef KERNELS_POISSON_TILE_H
#define KERNELS_POISSON_TILE_H

#include "kernels/poisson/step.h"

void poisson_tile(const void *params, uint32_t phase, uint32_t tile);

/* `work` has WORK_BYTES. */
void poisson_stage_f32(const struct stage *stage, void *work);
void poisson_stage_f64(const struct stage *stage, void *work);

#endif
