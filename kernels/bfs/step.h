/*
 * bfs: a whole breadth-first search in one job. A vertex is claimed by setting its depth, and then joins a
 * queue. This file picks the way that each level goes.
 *
 * Thin: a small frontier stays in one tile, level after level.
 *
 * Stride: a few tiles each take part of a slowly growing frontier through several thin levels, without
 * waiting for each other. One that runs ahead may give a vertex too great a depth, and one that comes later
 * lowers it and goes on from there, so all are right at the end. If a tile stops short, the search is rewound
 * to the last level that all finished.
 *
 * Push, or top-down: tiles share out the frontier's arcs evenly, so a hub is split among many.
 *
 * Pull, or bottom-up: each unreached vertex looks for the frontier among its leads. Those that find nothing
 * and have more neighbours are pending. The level ends over their arcs or the frontier's, whichever are
 * fewer.
 *
 * Depths depend neither on the way nor on the order within a queue. Parents are picked from them at the end.
 */
#ifndef KERNELS_BFS_STEP_H
#define KERNELS_BFS_STEP_H

#include "kernels/bfs/search.h"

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
    return bfs->max_depth - depth < STRIDE_LEVELS ? bfs->max_depth : depth + STRIDE_LEVELS - 1;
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
    /* Thin levels race by design. */
    if (!LK_RACECHECK && may_stride && bfs_stride_tiles(bfs, found))
        return phase_of(BFS_STRIDE, bfs_stride_tiles(bfs, found));
    if (!LK_RACECHECK && bfs_is_thin(bfs, found))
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

#endif
