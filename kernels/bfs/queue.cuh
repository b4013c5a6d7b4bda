/* Claiming vertices and adding them to a queue, a few for each thread at once. */
#ifndef KERNELS_BFS_QUEUE_CUH
#define KERNELS_BFS_QUEUE_CUH

#include "kernels/bfs/step.h"
#include "kernels/worker/block.cuh"

enum { BFS_EACH = BFS_TILE / BLOCK_THREADS };

/* A thread's vertices in a wide tile, and in a thin one. Each is a vertex, or else negative. */
using handful = int32_t[BFS_EACH];
using foursome = int32_t[LEADS];

PORTABLE void bfs_load_leads(const struct leads *all, int32_t vertex, foursome &neighbours)
{
    int4 four =
        vertex >= 0 ? global<const int4>(all)[vertex] : make_int4(NO_VERTEX, NO_VERTEX, NO_VERTEX, NO_VERTEX);
    neighbours[0] = four.x, neighbours[1] = four.y, neighbours[2] = four.z, neighbours[3] = four.w;
}

/* This thread's share of BFS_TILE vertices from `first` on, as far as they are below `end`. */
PORTABLE void bfs_take_vertices(uint32_t first, uint32_t end, handful &vertices)
{
    UNROLL
    for (unsigned k = 0; k < BFS_EACH; k++) {
        uint32_t vertex = first + k * BLOCK_THREADS + thread_index();
        vertices[k] = vertex < end ? int32_t(vertex) : NO_VERTEX;
    }
}

/* A place that holds no vertex gets a depth that none has. */
template <unsigned N>
PORTABLE void bfs_load_depths(const bfs_params *bfs, const int32_t (&vertices)[N], int32_t (&depths)[N])
{
    UNROLL
    for (unsigned k = 0; k < N; k++)
        depths[k] = vertices[k] >= 0 ? global<const int32_t>(bfs->depths)[vertices[k]] : INT32_MIN;
}

/* Leaves the vertices that this thread was the first to reach. */
template <unsigned N> PORTABLE void bfs_claim(const bfs_params *bfs, int32_t depth, int32_t (&vertices)[N])
{
    int32_t before[N];
    UNROLL
    for (unsigned k = 0; k < N; k++)
        before[k] =
            vertices[k] >= 0 ? atomicCAS(global<int32_t>(bfs->depths) + vertices[k], UNREACHED, depth) : 0;
    UNROLL
    for (unsigned k = 0; k < N; k++)
        vertices[k] = before[k] == UNREACHED ? vertices[k] : NO_VERTEX;
}

/* Adds every lane's `share` to the tally in one go, and gives each what came before its own. */
PORTABLE uint64_t warp_reserve(uint64_t *tally, uint64_t share)
{
    uint64_t through = lanes_scan(share), before = 0;
    if (lane_index() == WARP_THREADS - 1 && through)
        before = word_add(tally, through);
    return __shfl_sync(WHOLE_WARP, before, WARP_THREADS - 1) + through - share;
}

/* The same for the whole block. `storage` has BLOCK_WARPS places. */
PORTABLE uint64_t block_reserve(uint64_t *tally, uint64_t share, uint64_t *storage)
{
    uint64_t through = lanes_scan(share);
    if (lane_index() == WARP_THREADS - 1)
        storage[warp_index()] = through;
    __syncthreads();
    if (warp_index() == 0)
        storage[lane_index()] = warp_reserve(tally, storage[lane_index()]);
    __syncthreads();
    return storage[warp_index()] + through - share;
}

/* With `storage` the whole block calls this, and with none a whole warp. */
template <unsigned N>
PORTABLE void bfs_append(const bfs_queue *queue, uint64_t *tally, const int64_t *offsets,
                         const int32_t (&vertices)[N], uint64_t *storage)
{
    int64_t firsts[N];
    uint32_t degrees[N];
    uint64_t share = 0;
    UNROLL
    for (unsigned k = 0; k < N; k++) {
        const int64_t *list = global<const int64_t>(offsets) + vertices[k];
        firsts[k] = vertices[k] >= 0 ? list[0] : 0;
        degrees[k] = vertices[k] >= 0 ? uint32_t(list[1]) : 0;
    }
    UNROLL
    for (unsigned k = 0; k < N; k++) {
        degrees[k] -= uint32_t(firsts[k]);
        share += tally_of(degrees[k]);
    }
    uint64_t before = storage ? block_reserve(tally, share, storage) : warp_reserve(tally, share);
    UNROLL
    for (unsigned k = 0; k < N; k++) {
        if (degrees[k])
            bfs_enqueue(queue, before, vertices[k], firsts[k], degrees[k]);
        before += tally_of(degrees[k]);
    }
}

template <unsigned N>
PORTABLE void bfs_append_found(const bfs_params *bfs, const int32_t (&vertices)[N], uint64_t *storage)
{
    bfs_append(bfs_found_queue(bfs), &bfs->state->found, bfs->out.offsets, vertices, storage);
}

#endif
