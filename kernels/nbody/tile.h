#ifndef KERNELS_NBODY_TILE_H
#define KERNELS_NBODY_TILE_H

#include "kernels/nbody/step.h"

void nbody_tile_f32(const struct nbody_params *nbody, uint32_t phase, uint32_t tile);
void nbody_tile_f64(const struct nbody_params *nbody, uint32_t phase, uint32_t tile);

#endif
