/*
 * bfs: a whole breadth-first search in one job. A vertex is claimed by setting its depth, and then joins a
 * queue. Each level goes one of four ways:
 *
 *   thin  A small frontier stays in one tile, level after level.
 *   stride  A few tiles each take part of a slowly growing frontier through several thin levels, without
 *           waiting for each other. One that runs ahead may give a vertex too great a depth, and one that
 *           comes later lowers it and goes on from there, so all are right at the end. If a tile stops short,
 *           the search is rewound to the last level that all finished.
 *   push  Top-down: tiles share out the frontier's arcs evenly, so a hub is split among many.
 *   pull  Bottom-up: each unreached vertex looks for the frontier among its leads. Those that find nothing
 * and have more neighbours are pending. The level ends over their arcs or the frontier's, whichever are
 * fewer.
 *
 * Depths do not depend on the way, nor on the order within a queue. Parents are picked from the depths at the
 * end.
 */
#ifndef KERNELS_BFS_STEP_H
#define KERNELS_BFS_STEP_H

#include "kernels/graph/adjacency.h"
#include "kernels/worker/step.h"

enum {
    BFS_TILE = 2048,        /* arcs, or vertices that are looked at */
    BFS_CLEAR_TILE = 32768, /* vertices */
    THIN_VERTICES = 3776,   /* two frontiers of so many lie in a GPU worker's arena */
    THIN_ARCS = 10240,      /* past about so many, sharing a level is worth its phase */
    THIN_DEGREE = 128,      /* and so it is past this mean degree */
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
    uint32_t stride_share; /* the vertices that a tile starts from; 0 where phases are too cheap for strides
                              to pay */
    uint32_t stride_least; /* vertices; one tile is faster for fewer */
    uint32_t stride_levels;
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

PORTABLE bool bfs_is_thin(const struct bfs_params *bfs, uint64_t tally)
{
    return tally_vertices(tally) <= bfs->thin_most && tally_arcs(tally) <= THIN_ARCS &&
           tally_arcs(tally) <= (uint64_t)tally_vertices(tally) * THIN_DEGREE;
}

PORTABLE struct phase bfs_over(enum bfs_stage stage, uint64_t count)
{
    return phase_of(stage, (uint32_t)tiles_for(count, BFS_TILE));
}

PORTABLE struct phase bfs_output(const struct bfs_params *bfs)
{
    return phase_of(BFS_OUTPUT, (bfs->vertices + bfs->output_tile - 1) / bfs->output_tile);
}

/* How many tiles a stride from this frontier has, or 0 if it should not be tried. */
PORTABLE uint32_t bfs_stride_tiles(const struct bfs_params *bfs, uint64_t tally)
{
    uint32_t vertices = tally_vertices(tally);
    bool suits = vertices >= bfs->stride_least && vertices <= bfs->stride_share * STRIDE_TILES &&
                 tally_arcs(tally) <= (uint64_t)vertices * STRIDE_DEGREE;
    return suits ? (vertices + bfs->stride_share - 1) / bfs->stride_share : 0;
}

/* The depth of the last level of a stride that begins at `depth`. */
PORTABLE uint32_t bfs_stride_end(const struct bfs_params *bfs, uint32_t depth)
{
    return bfs->max_depth - depth < bfs->stride_levels ? bfs->max_depth : depth + bfs->stride_levels - 1;
}

/* Makes the frontier of what the level at `depth` has found, and picks the way to go on. */
PORTABLE struct phase bfs_next_level(const struct bfs_params *bfs, uint64_t depth, uint64_t found,
                                     bool may_stride)
{
    struct bfs_state *state = bfs->state;
    word_add(&state->turn, 1);
    pair_store(&state->depth, depth + 1, found);
    pair_store(&state->found, 0, 0);
    if (!found || depth == bfs->max_depth)
        return bfs->parents ? bfs_over(BFS_ADOPT, bfs->vertices) : bfs_output(bfs);
    if (may_stride && bfs_stride_tiles(bfs, found))
        return phase_of(BFS_STRIDE, bfs_stride_tiles(bfs, found));
    if (bfs_is_thin(bfs, found))
        return phase_of(BFS_THIN, 1);
    return tally_arcs(found) > bfs->pull_arcs ? bfs_over(BFS_PULL, bfs->vertices)
                                              : bfs_over(BFS_PUSH, tally_arcs(found));
}

/* The pause grows with the depth, so that even a long search has few rewinds, which look at every vertex. */
PORTABLE struct phase bfs_rewind_to(const struct bfs_params *bfs, uint64_t depth)
{
    pair_store(&bfs->state->depth, depth, 0);
    pair_store(&bfs->state->found, 0, 0);
    pair_store(&bfs->state->stride_from, depth + depth / 4 + STRIDE_PAUSE, 0);
    return bfs_over(BFS_REWIND, bfs->vertices);
}

/* One source is seeded here, which saves a phase. */
PORTABLE struct phase bfs_begin(const struct bfs_params *bfs)
{
    struct bfs_state *state = bfs->state;
    word_store(&state->turn, 0);
    pair_store(&state->reached, 0, 0);
    pair_store(&state->stride_from, STRIDE_PAUSE, 0);
    int32_t source = bfs->sources ? NO_VERTEX : bfs_source(bfs, 0);
    if (source == NO_VERTEX) {
        pair_store(&state->depth, 0, 0);
        pair_store(&state->found, 0, 0);
        return bfs_over(BFS_SEED, bfs->source_count);
    }
    int64_t first_arc = bfs->out.offsets[source];
    uint32_t degree = (uint32_t)(bfs->out.offsets[source + 1] - first_arc);
    bfs->depths[source] = 0;
    if (degree)
        bfs_enqueue(&bfs->queues[0], 0, source, first_arc, degree);
    return bfs_next_level(bfs, 0, tally_of(degree), false);
}

PORTABLE struct phase bfs_next(const void *params, uint32_t finished, uint64_t *results)
{
    const struct bfs_params *bfs = (const struct bfs_params *)params;
    const struct bfs_state *state = bfs->state;
    if (finished == BFS_CLEAR)
        return bfs_begin(bfs);
    if (finished == BFS_OUTPUT) {
        pair_load(&state->reached, results);
        results[1]--;
        return phase_of(0, 0);
    }
    uint64_t level[2], queues[2], strides[2];
    pair_load(&state->depth, level);
    pair_load(&state->found, queues);
    pair_load(&state->stride_from, strides);
    uint64_t depth = finished == BFS_STRIDE ? bfs_stride_end(bfs, (uint32_t)level[0]) : level[0];
    uint64_t frontier = tally_arcs(level[1]), pending = tally_arcs(queues[1]), shortfall = strides[1];
    if (shortfall)
        return bfs_rewind_to(bfs, depth - shortfall);
    if (pending && finished == BFS_THIN)
        return bfs_over(BFS_PUSH_PENDING, pending);
    if (pending && finished == BFS_PULL)
        return pending < frontier ? bfs_over(BFS_PULL_PENDING, pending) : bfs_over(BFS_PUSH, frontier);
    if (pending && finished == BFS_ADOPT)
        return bfs_over(BFS_ADOPT_PENDING, pending);
    return finished >= BFS_ADOPT ? bfs_output(bfs)
                                 : bfs_next_level(bfs, depth, queues[0], depth >= strides[0]);
}

PORTABLE int32_t bfs_parent_out(const struct bfs_params *bfs, uint32_t vertex, int32_t depth)
{
    return depth > 0 ? bfs->parents[vertex] : depth == 0 ? (int32_t)vertex : NO_VERTEX;
}

#endif
