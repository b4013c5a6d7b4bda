#ifndef KERNELS_SORT_TILE_H
#define KERNELS_SORT_TILE_H

#include "kernels/sort/step.h"

void sort_tile(const void *params, uint32_t phase, uint32_t tile);

#endif
