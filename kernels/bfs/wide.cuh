/* The stages of a level that many tiles share. Each leaves the vertices that its thread has found. */
#ifndef KERNELS_BFS_WIDE_CUH
#define KERNELS_BFS_WIDE_CUH

#include "kernels/bfs/queue.cuh"

struct wide_arena {
    uint32_t starts[BFS_TILE /
                    WARP_THREADS]; /* a bit for each of the tile's arcs: it is the first of another vertex */
    uint64_t found[BLOCK_WARPS], pending[BLOCK_WARPS];
};

PORTABLE void bfs_seed(const bfs_params *bfs, uint32_t tile, handful &found)
{
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++) {
        uint32_t i = tile * BFS_TILE + k * BLOCK_THREADS + thread_index();
        found[k] = i < bfs->source_count ? bfs_source(bfs, i) : NO_VERTEX;
    }
    bfs_claim(bfs, 0, found);
}

/* Finds both ends of this thread's arcs. A warp has consecutive ones, a lane apart. */
PORTABLE void bfs_take_arcs(const bfs_sweep &sweep, uint32_t tile, wide_arena *arena, handful &owners,
                            handful &neighbours)
{
    auto *entries = global<const queued>(sweep.queue->entries);
    auto *tile_starts = global<const uint32_t>(sweep.queue->tile_starts);
    uint32_t count = tile_share(tally_arcs(sweep.tally), BFS_TILE, tile), first_arc = tile * BFS_TILE;
    bool is_last = (uint64_t{tile} + 1) * BFS_TILE >= tally_arcs(sweep.tally);
    uint32_t first = tile_starts[tile],
             last = is_last ? tally_vertices(sweep.tally) - 1 : tile_starts[tile + 1];

    uint32_t *bits = arena->starts;
    if (thread_index() < BFS_TILE / WARP_THREADS)
        bits[thread_index()] = 0;
    uint32_t starts[BFS_EACH];
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++) {
        uint32_t i = first + 1 + k * BLOCK_THREADS + thread_index();
        starts[k] = i <= last ? entries[i].arcs_before - first_arc : uint32_t{BFS_TILE};
    }
    __syncthreads();
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++)
        if (starts[k] < BFS_TILE)
            atomicOr(&bits[starts[k] / WARP_THREADS], 1U << starts[k] % WARP_THREADS);
    __syncthreads();

    uint32_t passed = 0;
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++)
        passed += __popc(bits[lane_index() * BFS_EACH + k]);
    first += lanes_sum(lane_index() < warp_index() ? passed : 0, WARP_THREADS);
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++) {
        uint32_t word = warp_index() * BFS_EACH + k, arc = word * WARP_THREADS + lane_index();
        queued entry = entries[first + __popc(bits[word] << (WARP_THREADS - 1 - lane_index()))];
        first += __popc(bits[word]);
        owners[k] = arc < count ? entry.vertex : NO_VERTEX;
        neighbours[k] = arc < count ? __ldcs(global<const int32_t>(sweep.neighbours) + entry.first_arc +
                                             uint32_t(first_arc + arc - entry.arcs_before))
                                    : NO_VERTEX;
    }
}

/* Gives the last lane of each owner the lowest of their parents, and the others none: a hub's many arcs
 * would otherwise queue up at one address. */
PORTABLE int32_t bfs_lowest_parent(int32_t owner, int32_t parent)
{
    UNROLL
    for (unsigned distance = 1; distance < WARP_THREADS; distance *= 2) {
        int32_t other = __shfl_up_sync(WHOLE_WARP, parent, distance);
        if (__shfl_up_sync(WHOLE_WARP, owner, distance) == owner)
            parent = min(parent, other);
    }
    bool is_last = __shfl_down_sync(WHOLE_WARP, owner, 1) != owner || lane_index() == WARP_THREADS - 1;
    return is_last ? parent : NO_PARENT;
}

PORTABLE void bfs_sweep_tile(const bfs_params *bfs, uint32_t stage, uint32_t tile, int32_t depth,
                             wide_arena *arena, handful &found)
{
    handful owners, neighbours, depths;
    bfs_take_arcs(bfs_sweep_of(bfs, stage), tile, arena, owners, neighbours);
    bfs_load_depths(bfs, neighbours, depths);
    if (stage <= BFS_PUSH_PENDING) {
        UNROLL
        for (unsigned k = 0; k < BFS_EACH; k++)
            found[k] = depths[k] == UNREACHED ? neighbours[k] : NO_VERTEX;
    } else {
        handful own = {};
        if (stage == BFS_ADOPT_PENDING)
            bfs_load_depths(bfs, owners, own);
        UNROLL
        for (unsigned k = 0; k < BFS_EACH; k++) {
            int32_t parent = bfs_lowest_parent(
                owners[k],
                depths[k] + 1 == (stage == BFS_ADOPT_PENDING ? own[k] : depth) ? neighbours[k] : NO_PARENT);
            if (parent != NO_PARENT && stage == BFS_ADOPT_PENDING)
                atomicMin(global<int32_t>(bfs->parents) + owners[k], parent);
            found[k] = parent != NO_PARENT && stage == BFS_PULL_PENDING ? owners[k] : NO_VERTEX;
        }
    }
    bfs_claim(bfs, depth, found);
}

/* Forgets the depths past `depth`, and finds the vertices at it. */
PORTABLE void bfs_rewind(const bfs_params *bfs, uint32_t tile, int32_t depth, handful &found)
{
    handful depths;
    bfs_take_vertices(tile * BFS_TILE, bfs->vertices, found);
    bfs_load_depths(bfs, found, depths);
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++) {
        if (depths[k] > depth)
            global<int32_t>(bfs->depths)[found[k]] = UNREACHED;
        found[k] = depths[k] == depth ? found[k] : NO_VERTEX;
    }
}

PORTABLE void bfs_pull(const bfs_params *bfs, uint32_t stage, uint32_t tile, int32_t depth, wide_arena *arena,
                       handful &found)
{
    bool adopts = stage == BFS_ADOPT;
    handful vertices, own, pending;
    foursome leads[BFS_EACH], depths[BFS_EACH];
    bfs_take_vertices(tile * BFS_TILE, bfs->vertices, vertices);
    bfs_load_depths(bfs, vertices, own);
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++) {
        vertices[k] = (adopts ? own[k] > 0 : own[k] == UNREACHED) ? vertices[k] : NO_VERTEX;
        bfs_load_leads(bfs->in.leads, vertices[k], leads[k]);
    }
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++)
        bfs_load_depths(bfs, leads[k], depths[k]);
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++) {
        int32_t parent = NO_PARENT, its_depth = adopts ? own[k] : depth;
        UNROLL
        for (unsigned i = 0; i < LEADS; i++)
            parent = depths[k][i] + 1 == its_depth ? min(parent, leads[k][i]) : parent;
        found[k] = !adopts && parent != NO_PARENT ? vertices[k] : NO_VERTEX;
        pending[k] = found[k] < 0 && leads[k][LEADS - 1] == MORE_VERTICES ? vertices[k] : NO_VERTEX;
        if (found[k] >= 0)
            global<int32_t>(bfs->depths)[vertices[k]] = depth;
        if (adopts && vertices[k] >= 0)
            global<int32_t>(bfs->parents)[vertices[k]] = parent;
    }
    bfs_append(&bfs->queues[QUEUE_PENDING], &bfs->state->pending, bfs->in.offsets, pending, arena->pending);
}

#endif
