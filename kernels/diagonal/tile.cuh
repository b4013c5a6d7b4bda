#ifndef KERNELS_DIAGONAL_TILE_CUH
#define KERNELS_DIAGONAL_TILE_CUH

#include "kernels/diagonal/step.h"

PORTABLE void diagonal_tile(const void *params, uint32_t, uint32_t tile, void *)
{
    diagonal_rows(static_cast<const diagonal_params *>(params), tile);
}

#endif
