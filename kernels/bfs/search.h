/* What a search keeps in device memory, and how its tiles read it and add to it. */
#ifndef KERNELS_BFS_SEARCH_H
#define KERNELS_BFS_SEARCH_H

#include "kernels/graph/adjacency.h"
#include "kernels/worker/step.h"

enum {
    BFS_TILE = 2048,        /* arcs, or vertices that are looked at */
    BFS_CLEAR_TILE = 32768, /* vertices */
    THIN_VERTICES = 3776,   /* two frontiers of so many lie in a GPU worker's arena */
    THIN_ARCS = 10240,      /* past about so many, sharing a level is worth its phase */
    THIN_DEGREE = 128,      /* and so it is past this mean degree */
    STRIDE_LEVELS = 6,      /* more save phases; fewer free the workers sooner */
    STRIDE_TILES = 128,     /* more would not run side by side */
    STRIDE_DEGREE = 16,     /* past this mean degree, tiles take too much from each other */
    STRIDE_PAUSE = 16,      /* levels before the first stride, and after one that stopped short */
    UNREACHED = -1,
    NO_PARENT = INT32_MAX,
};

enum bfs_stage {
    BFS_CLEAR,
    BFS_SEED,
    BFS_THIN, /* leaves pending the vertices that have too many arcs for it */
    BFS_STRIDE,
    BFS_REWIND,
    BFS_PUSH,
    BFS_PUSH_PENDING,
    BFS_PULL,
    BFS_PULL_PENDING,
    BFS_ADOPT, /* as a pull, for each reached vertex's lowest parent */
    BFS_ADOPT_PENDING,
    BFS_OUTPUT,
};

/*
 * A queue's tally counts its vertices above and their arcs below, so one atomic addition gives a vertex both
 * its place and the number of arcs before it. Vertices without arcs stay out.
 */
PORTABLE uint64_t tally_of(uint64_t degree)
{
    return degree ? (UINT64_C(1) << ARC_BITS) + degree : 0;
}

PORTABLE uint32_t tally_vertices(uint64_t tally)
{
    return (uint32_t)(tally >> ARC_BITS);
}

PORTABLE uint64_t tally_arcs(uint64_t tally)
{
    return tally & ((UINT64_C(1) << ARC_BITS) - 1);
}

struct queued {
    alignas(16) int64_t first_arc;
    uint32_t arcs_before; /* the low bits, which are enough within a tile */
    int32_t vertex;
};

struct bfs_queue {
    struct queued *entries;
    uint32_t *tile_starts; /* the entry in which each tile's first arc lies */
};

/* The first two take turns as the frontier and as what a level has found. */
enum { QUEUE_PENDING = 2, QUEUES };

struct bfs_state {
    alignas(16) uint64_t depth;        /* that vertices get now */
    uint64_t frontier, found, pending; /* tallies */
    uint64_t reached, levels;
    uint64_t stride_from; /* the depth from which strides may be tried */
    uint64_t shortfall;   /* levels of a stride that some tile did not finish */
    uint64_t turn;        /* of the first two queues */
};

struct bfs_params {
    struct adjacency out, in;
    struct bfs_queue queues[QUEUES];
    struct bfs_state *state;
    int32_t *depths, *parents; /* the plan's own, since a client could rewrite the outputs meanwhile */
    int32_t *depths_out, *parents_out;
    const int32_t *sources; /* or NULL for `source` */
    double source;
    uint64_t pull_arcs; /* a frontier with more is worth a look at every vertex */
    uint32_t vertices, source_count, max_depth;
    uint32_t output_tile;  /* vertices */
    uint32_t thin_share;   /* the vertices that a warp takes at once */
    uint32_t thin_most;    /* the vertices that a thin level has time for */
    uint32_t stride_share; /* the vertices that a tile starts from; 0 for no strides */
    uint32_t stride_least; /* vertices; one tile is faster for fewer */
};

PORTABLE const struct bfs_queue *bfs_found_queue(const struct bfs_params *bfs)
{
    return &bfs->queues[bfs->state->turn % 2];
}

PORTABLE const struct bfs_queue *bfs_frontier_queue(const struct bfs_params *bfs)
{
    return &bfs->queues[(bfs->state->turn + 1) % 2];
}

/* The tally `before` this vertex is what adding its own returned. */
PORTABLE void bfs_enqueue(const struct bfs_queue *queue, uint64_t before, int32_t vertex, int64_t first_arc,
                          uint32_t degree)
{
    struct queued entry = {first_arc, (uint32_t)before, vertex};
    queue->entries[tally_vertices(before)] = entry;
    uint32_t end = (uint32_t)divide_up(tally_arcs(before) + degree, BFS_TILE);
    NO_UNROLL
    for (uint32_t tile = (uint32_t)divide_up(tally_arcs(before), BFS_TILE); tile < end; tile++)
        queue->tile_starts[tile] = tally_vertices(before);
}

/* The i-th source, which is read just once, or NO_VERTEX. */
PORTABLE int32_t bfs_source(const struct bfs_params *bfs, uint32_t i)
{
    double source = bfs->sources ? ((const volatile int32_t *)bfs->sources)[i] : bfs->source;
    return source >= 0 && source < bfs->vertices && source == (int32_t)source ? (int32_t)source : NO_VERTEX;
}

/* What a stage that shares out arcs works on. */
struct bfs_sweep {
    const struct bfs_queue *queue;
    const int32_t *neighbours;
    uint64_t tally;
};

PORTABLE struct bfs_sweep bfs_sweep_of(const struct bfs_params *bfs, uint32_t stage)
{
    bool is_frontier = stage == BFS_PUSH;
    struct bfs_sweep sweep = {is_frontier ? bfs_frontier_queue(bfs) : &bfs->queues[QUEUE_PENDING],
                              stage <= BFS_PUSH_PENDING ? bfs->out.neighbours : bfs->in.neighbours,
                              is_frontier ? bfs->state->frontier : bfs->state->pending};
    return sweep;
}

PORTABLE int32_t bfs_parent_out(const struct bfs_params *bfs, uint32_t vertex, int32_t depth)
{
    return depth > 0 ? bfs->parents[vertex] : depth == 0 ? (int32_t)vertex : NO_VERTEX;
}

#endif
