#ifndef KERNELS_VECTOR_TILE_H
#define KERNELS_VECTOR_TILE_H

#include "kernels/vector/step.h"

void dot_tile(const void *params, uint32_t phase, uint32_t tile);

#endif
