#ifndef KERNELS_BFS_TILE_H
#define KERNELS_BFS_TILE_H

#include "kernels/bfs/step.h"

void bfs_tile(const void *params, uint32_t phase, uint32_t tile);

#endif
