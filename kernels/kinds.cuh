/* The CUDA tiles of the kinds in kinds.h, inlined into one switch. */
#ifndef KERNELS_KINDS_CUH
#define KERNELS_KINDS_CUH

#include "kernels/bfs/tile.cuh"
#include "kernels/copy/tile.cuh"
#include "kernels/diagonal/tile.cuh"
#include "kernels/fill/tile.cuh"
#include "kernels/ga/tile.cuh"
#include "kernels/kinds.h"
#include "kernels/nbody/tile.cuh"
#include "kernels/noop/tile.cuh"
#include "kernels/own/tile.cuh"
#include "kernels/poisson/tile.cuh"
#include "kernels/sort/tile.cuh"
#include "kernels/spmv/tile.cuh"
#include "kernels/transpose/tile.cuh"
#include "kernels/values/tile.cuh"
#include "kernels/vector/tile.cuh"

/* The whole block calls this. The arena is its to use until it returns. For a number that is no kind's it
 * does nothing. */
PORTABLE void kind_tile(unsigned kind, const void *params, uint32_t phase, uint32_t tile, void *arena)
{
#define KIND_TILE(name)                          \
    case KIND_##name:                            \
        name##_tile(params, phase, tile, arena); \
        break;
    switch (kind) {
        EACH_KIND(KIND_TILE) /* NOLINT(bugprone-branch-clone): kinds may share a tile */
    }
}

#endif
