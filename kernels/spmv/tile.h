#ifndef KERNELS_SPMV_TILE_H
#define KERNELS_SPMV_TILE_H

#include "kernels/spmv/step.h"

void spmv_tile(const void *params, uint32_t phase, uint32_t tile);

#endif
