#ifndef KERNELS_OWN_TILE_CUH
#define KERNELS_OWN_TILE_CUH

#include "kernels/own/entries.cuh"
#include "kernels/own/step.h"
#include "kernels/sums/tile.h"

/* What a tile needs after the call lies here, since the call would spill it. */
struct own_arena {
    uint4 scratch[LK_SCRATCH_BYTES / sizeof(uint4)];
    struct sum storage[BLOCK_WARPS];
    uint64_t began_ns;
    uint32_t tile;
};

static_assert(sizeof(own_arena) <= ARENA_BYTES && LK_TILE_THREADS == BLOCK_THREADS);

PORTABLE void own_tile(const void *params, uint32_t phase, uint32_t tile, void *memory)
{
    auto *own = static_cast<const own_params *>(params);
    auto *arena = static_cast<own_arena *>(memory);
    if (phase > 0) {
        sums_tile(own->sums, own->tiles, phase, tile, arena->storage);
        return;
    }
    /* The last warp keeps the books, since it often has no points. */
    if (thread_index() == BLOCK_THREADS - 1) {
        arena->began_ns = worker_clock_ns();
        arena->tile = tile;
    }
    bool has_work = thread_index() - lane_index() < own->threads;
    double share = has_work ? lk_own_entries[uint32_t(own->entry)](&own->call, tile, arena->scratch) : 0;
    team_sync();
    if (own->sums)
        sums_leave(own->sums + arena->tile, {{share, 0}}, arena->storage);
    if (thread_index() == BLOCK_THREADS - 1)
        own_count_tile(own->watch, worker_clock_ns() - arena->began_ns);
}

#endif
