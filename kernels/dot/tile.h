#ifndef KERNELS_DOT_TILE_H
#define KERNELS_DOT_TILE_H

#include "kernels/dot/step.h"

void dot_tile(const void *params, uint32_t phase, uint32_t tile);

#endif
