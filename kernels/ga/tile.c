#include "kernels/ga/tile.h"

#include "kernels/ga/phases.h"

void ga_tile(const void *params, uint32_t phase, uint32_t tile)
{
    alignas(64) char arena[ARENA_BYTES];
    ga_run_tile(params, phase, tile, arena);
}
