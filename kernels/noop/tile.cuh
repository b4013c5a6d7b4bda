#ifndef KERNELS_NOOP_TILE_CUH
#define KERNELS_NOOP_TILE_CUH

#include "kernels/noop/step.h"

PORTABLE void noop_tile(const void *, uint32_t, uint32_t, void *)
{
}

#endif
