/*
 * Thin levels, one after another in one tile, with a barrier between them. One SM reaches memory at about one
 * address a cycle, so the frontier stays in the arena, a vertex's neighbours take one load, and a table of
 * the vertices seen lately spares most claims that would fail.
 *
 * The tile ends when the frontier outgrows it, or its worker is wanted.
 */
#ifndef KERNELS_BFS_THIN_CUH
#define KERNELS_BFS_THIN_CUH

#include "kernels/bfs/queue.cuh"

enum {
    SEEN_BITS = 14,
    THIN_WARPS = BLOCK_WARPS - 1, /* the last keeps watch */
    THIN_WARP_ARCS = 512,         /* beyond the leads, that a warp follows in a level */
};

struct thin_arena {
    alignas(16) uint16_t seen[1 << SEEN_BITS];
    int32_t frontiers[2][THIN_VERTICES];
    uint32_t counts[3]; /* a level reads one, adds to the next, and clears the third */
};

static_assert(sizeof(thin_arena) <= ARENA_BYTES);

struct thin_level {
    const bfs_params *bfs;
    thin_arena *arena;
    int32_t depth;
    uint32_t *count; /* of what it has found */
    bool must_end;   /* it has left vertices in a queue */

    __device__ int32_t *frontier() const
    {
        return arena->frontiers[(depth - 1) & 1];
    }

    __device__ int32_t *found() const
    {
        return arena->frontiers[depth & 1];
    }
};

/* True only if some thread has claimed the vertex or is about to. Threads race, and so a vertex may be
 * missed. */
PORTABLE bool thin_has_seen(uint16_t *seen, uint32_t vertex)
{
    uint32_t tag = (vertex >> SEEN_BITS) + 1;
    uint16_t *place = &seen[(vertex + tag * 6311) & ((1 << SEEN_BITS) - 1)];
    if (*place == tag)
        return true;
    *place = tag <= UINT16_MAX ? tag : 0;
    return false;
}

/* The whole warp calls this. */
PORTABLE void thin_visit(thin_level *level, handful &vertices)
{
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++)
        if (vertices[k] >= 0 && thin_has_seen(level->arena->seen, vertices[k]))
            vertices[k] = NO_VERTEX;
#if THIN_PF
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++)
        if (vertices[k] >= 0)
#if THIN_PF == 1
            asm volatile("prefetch.global.L1 [%0];" ::"l"(level->bfs->out.leads + vertices[k]));
#else
            asm volatile("prefetch.global.L2 [%0];" ::"l"(level->bfs->out.leads + vertices[k]));
#endif
#endif
    bfs_claim(level->bfs, level->depth, vertices);

    uint32_t places[BFS_EACH], all = 0, first = 0;
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++) {
        unsigned finders = __ballot_sync(WHOLE_WARP, vertices[k] >= 0);
        places[k] = all + __popc(finders & ((1U << lane_index()) - 1));
        all += __popc(finders);
    }
    if (lane_index() == 0)
        first = atomicAdd(level->count, all);
    first = __shfl_sync(WHOLE_WARP, first, 0);
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++) {
        if (vertices[k] >= 0 && first + places[k] < THIN_VERTICES) {
            level->found()[first + places[k]] = vertices[k];
            vertices[k] = NO_VERTEX;
        }
    }
    if (first + all > THIN_VERTICES) {
        bfs_append_found(level->bfs, level->depth, vertices, nullptr);
        level->must_end = true;
    }
}

/* The lane whose stretch holds `arc`, where each lane's ends at its `through`. */
PORTABLE unsigned thin_owner(uint32_t through, uint32_t arc)
{
    unsigned lane = 0;
    UNROLL
    for (unsigned step = WARP_THREADS / 2; step; step /= 2)
        lane += __shfl_sync(WHOLE_WARP, through, lane + step - 1) <= arc ? step : 0;
    return lane;
}

/* Follows the arcs past the leads, of the lanes that have a vertex, unless the warp has no time for them. */
PORTABLE void thin_follow(thin_level *level, int32_t vertex, uint32_t *allowance)
{
    const bfs_params *bfs = level->bfs;
    const int64_t *list = global<const int64_t>(bfs->out.offsets) + vertex;
    int64_t end = vertex >= 0 ? list[1] : 0, first = vertex >= 0 ? list[0] + LEADS - 1 : 0;
    uint32_t through = lanes_scan(uint32_t(min(end - first, int64_t{THIN_WARP_ARCS + 1})));
    uint32_t all = __shfl_sync(WHOLE_WARP, through, WARP_THREADS - 1);
    if (all > *allowance) {
        bfs_append(&bfs->queues[QUEUE_PENDING], &bfs->state->pending, bfs->out.offsets,
                   {vertex, NO_VERTEX, NO_VERTEX, NO_VERTEX}, nullptr);
        level->must_end = true;
        return;
    }
    *allowance -= all;
    int64_t shift = end - through;
    NO_UNROLL
    for (uint32_t done = 0; done < all; done += BFS_EACH * WARP_THREADS) {
        handful neighbours;
        UNROLL
        for (unsigned k = 0; k < BFS_EACH; k++) {
            uint32_t arc = done + k * WARP_THREADS + lane_index();
            int64_t at = __shfl_sync(WHOLE_WARP, shift, thin_owner(through, arc)) + arc;
            neighbours[k] = arc < all ? global<const int32_t>(bfs->out.neighbours)[at] : NO_VERTEX;
        }
        thin_visit(level, neighbours);
    }
}

/* One warp's part of a level. */
PORTABLE void thin_expand(thin_level *level, uint32_t count)
{
    uint32_t share = level->bfs->thin_share, allowance = THIN_WARP_ARCS;
    NO_UNROLL
    for (uint32_t first = warp_index() * share; first < count; first += THIN_WARPS * share) {
        uint32_t at = first + lane_index();
        int32_t vertex = lane_index() < share && at < count ? level->frontier()[at] : NO_VERTEX;
        handful neighbours;
        bfs_load_leads(level->bfs->out.leads, vertex, neighbours);
        bool has_more = neighbours[LEADS - 1] == MORE_VERTICES;
        thin_visit(level, neighbours);
        if (__any_sync(WHOLE_WARP, has_more))
            thin_follow(level, has_more ? vertex : NO_VERTEX, &allowance);
    }
}

/* Moves what the last level has found from the arena to its queue. */
PORTABLE void thin_leave(const thin_level &level, uint32_t count)
{
    if (threadIdx.x == 0)
        word_store(&level.bfs->state->depth, level.depth);
    uint32_t first = warp_index() * BFS_EACH * WARP_THREADS;
    if (first >= count)
        return;
    handful found;
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++) {
        uint32_t at = first + k * WARP_THREADS + lane_index();
        found[k] = at < count ? level.found()[at] : NO_VERTEX;
    }
    bfs_append_found(level.bfs, level.depth, found, nullptr);
}

PORTABLE void bfs_thin(const bfs_params *bfs, int32_t depth, thin_arena *arena)
{
    thin_level level = {bfs, arena, depth, nullptr, false};
    uint32_t count = tally_vertices(bfs->state->frontier);
    NO_UNROLL
    for (uint32_t i = threadIdx.x; i < sizeof arena->seen / sizeof(uint4); i += BLOCK_THREADS)
        reinterpret_cast<uint4 *>(arena->seen)[i] = make_uint4(0, 0, 0, 0);
    for (uint32_t i = threadIdx.x; i < count; i += BLOCK_THREADS)
        level.frontier()[i] = global<const queued>(bfs_found_queue(bfs, depth - 1)->entries)[i].vertex;
    if (threadIdx.x == 0)
        arena->counts[0] = 0;
    __syncthreads();

    NO_UNROLL
    for (uint32_t turn = 0;; level.depth++) {
        level.count = &arena->counts[turn];
        turn = turn == 2 ? 0 : turn + 1;
        if (warp_index() < THIN_WARPS) {
            thin_expand(&level, count);
        } else if (lane_index() == 0) {
            arena->counts[turn] = 0;
            level.must_end = worker_is_wanted();
        }
        bool must_end = __syncthreads_or(level.must_end);
        count = min(*level.count, uint32_t{THIN_VERTICES});
        if (must_end || !count || count > bfs->thin_most || level.depth == bfs->max_depth)
            break;
    }
    thin_leave(level, count);
}

#endif
