/* BFS on the CPU, where phases are cheap, so there are no strides. */
#include "kernels/bfs/tile.h"

#include <sys/param.h>

/* A thin tile gives its worker back after so many. */
enum { THIN_TILE_ARCS = 2 * THIN_ARCS };

/* Vertices on their way to a queue. They go in batches, since all workers add to one tally. */
struct outbox {
    const struct bfs_queue *queue;
    const int64_t *offsets;
    uint64_t *tally;
    uint32_t count;
    int32_t vertices[256];
};

static void outbox_send(struct outbox *outbox)
{
    const int64_t *offsets = outbox->offsets;
    uint64_t tally = 0;
    for (uint32_t i = 0; i < outbox->count; i++)
        tally += tally_of(offsets[outbox->vertices[i] + 1] - offsets[outbox->vertices[i]]);
    uint64_t before = tally ? word_add(outbox->tally, tally) : 0;
    for (uint32_t i = 0; i < outbox->count; i++) {
        int32_t vertex = outbox->vertices[i];
        uint32_t degree = (uint32_t)(offsets[vertex + 1] - offsets[vertex]);
        if (degree)
            bfs_enqueue(outbox->queue, before, vertex, offsets[vertex], degree);
        before += tally_of(degree);
    }
    outbox->count = 0;
}

static void outbox_add(struct outbox *outbox, int32_t vertex)
{
    outbox->vertices[outbox->count++] = vertex;
    if (outbox->count == sizeof outbox->vertices / sizeof *outbox->vertices)
        outbox_send(outbox);
}

/* A tile's part in one level. */
struct level {
    const struct bfs_params *bfs;
    int32_t depth;
    struct outbox found, pending;
};

static void level_begin(struct level *level, const struct bfs_params *bfs)
{
    level->bfs = bfs;
    level->depth = (int32_t)bfs->state->depth;
    level->found.queue = bfs_found_queue(bfs);
    level->found.offsets = bfs->out.offsets;
    level->found.tally = &bfs->state->found;
    level->pending.queue = &bfs->queues[QUEUE_PENDING];
    level->pending.offsets = bfs->in.offsets;
    level->pending.tally = &bfs->state->pending;
    level->found.count = level->pending.count = 0;
}

static void level_end(struct level *level)
{
    outbox_send(&level->found);
    outbox_send(&level->pending);
}

static int32_t depth_of(const struct bfs_params *bfs, int32_t vertex)
{
    return __atomic_load_n(&bfs->depths[vertex], __ATOMIC_RELAXED);
}

static void claim(struct level *level, int32_t vertex)
{
    int32_t unreached = UNREACHED;
    if (vertex != NO_VERTEX && depth_of(level->bfs, vertex) == UNREACHED &&
        __atomic_compare_exchange_n(&level->bfs->depths[vertex], &unreached, level->depth, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        outbox_add(&level->found, vertex);
}

/* The lowest of these vertices that is at `depth`, or NO_PARENT. Places that hold no vertex are passed over.
 */
static int32_t lowest_at(const struct bfs_params *bfs, const int32_t *vertices, uint32_t count, int32_t depth)
{
    int32_t lowest = NO_PARENT;
    for (uint32_t i = 0; i < count; i++)
        if ((uint32_t)vertices[i] < (uint32_t)lowest && depth_of(bfs, vertices[i]) == depth)
            lowest = vertices[i];
    return lowest;
}

static void adopt(const struct bfs_params *bfs, int32_t vertex, int32_t parent)
{
    int32_t *place = &bfs->parents[vertex], before = __atomic_load_n(place, __ATOMIC_RELAXED);
    while (parent < before &&
           !__atomic_compare_exchange_n(place, &before, parent, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        ;
}

static void sweep(struct level *level, uint32_t stage, uint32_t tile)
{
    const struct bfs_params *bfs = level->bfs;
    struct bfs_sweep sweep = bfs_sweep_of(bfs, stage);
    const struct queued *entry = &sweep.queue->entries[sweep.queue->tile_starts[tile]];
    const struct queued *last = &sweep.queue->entries[tally_vertices(sweep.tally) - 1];
    uint32_t arc = tile * BFS_TILE, left = tile_share(tally_arcs(sweep.tally), BFS_TILE, tile);
    for (; left; entry++) {
        const int32_t *neighbours =
            sweep.neighbours + entry->first_arc + (uint32_t)(arc - entry->arcs_before);
        uint32_t count = entry == last ? left : MIN(left, entry[1].arcs_before - arc);
        if (stage == BFS_ADOPT_PENDING) {
            adopt(bfs, entry->vertex, lowest_at(bfs, neighbours, count, depth_of(bfs, entry->vertex) - 1));
        } else if (stage == BFS_PULL_PENDING) {
            if (lowest_at(bfs, neighbours, count, level->depth - 1) != NO_PARENT)
                claim(level, entry->vertex);
        } else {
            for (uint32_t i = 0; i < count; i++)
                claim(level, neighbours[i]);
        }
        arc += count;
        left -= count;
    }
}

static void pull(struct level *level, uint32_t stage, uint32_t tile)
{
    const struct bfs_params *bfs = level->bfs;
    for (uint32_t i = 0; i < tile_share(bfs->vertices, BFS_TILE, tile); i++) {
        int32_t vertex = (int32_t)(tile * BFS_TILE + i), depth = depth_of(bfs, vertex);
        if (stage == BFS_PULL ? depth != UNREACHED : depth <= 0)
            continue;
        const int32_t *leads = bfs->in.leads[vertex].vertex;
        int32_t parent = lowest_at(bfs, leads, LEADS, (stage == BFS_PULL ? level->depth : depth) - 1);
        if (stage == BFS_ADOPT)
            bfs->parents[vertex] = parent;
        if (stage == BFS_PULL && parent != NO_PARENT)
            claim(level, vertex);
        else if (leads[LEADS - 1] == MORE_VERTICES)
            outbox_add(&level->pending, vertex);
    }
}

/* Ends with a level whose finds are still to be made the frontier, as any other stage does. */
static void thin(struct level *level)
{
    const struct bfs_params *bfs = level->bfs;
    const struct bfs_state *state = bfs->state;
    for (uint64_t arcs = 0;;) {
        for (uint32_t tile = 0; tile < divide_up(tally_arcs(state->frontier), BFS_TILE); tile++)
            sweep(level, BFS_PUSH, tile);
        level_end(level);
        arcs += tally_arcs(state->frontier);
        if (arcs + tally_arcs(state->found) > THIN_TILE_ARCS || !state->found ||
            !bfs_is_thin(bfs, state->found) || state->depth == bfs->max_depth)
            return;
        bfs_next_level(bfs, state->depth, state->found, false);
        level_begin(level, bfs);
    }
}

static void output(const struct bfs_params *bfs, uint32_t tile)
{
    uint32_t first = tile * bfs->output_tile, reached = 0;
    int32_t deepest = UNREACHED;
    for (uint32_t vertex = first; vertex < first + tile_share(bfs->vertices, bfs->output_tile, tile);
         vertex++) {
        int32_t depth = bfs->depths[vertex];
        bfs->depths_out[vertex] = depth;
        if (bfs->parents)
            bfs->parents_out[vertex] = bfs_parent_out(bfs, vertex, depth);
        reached += depth != UNREACHED;
        deepest = MAX(deepest, depth);
    }
    word_add(&bfs->state->reached, reached);
    word_max(&bfs->state->levels, (uint64_t)((int64_t)deepest + 1));
}

void bfs_tile(const void *params, uint32_t phase, uint32_t tile)
{
    const struct bfs_params *bfs = params;
    if (phase == BFS_CLEAR) {
        memset(bfs->depths + (size_t)tile * BFS_CLEAR_TILE, UNREACHED,
               tile_share(bfs->vertices, BFS_CLEAR_TILE, tile) * sizeof *bfs->depths);
        return;
    }
    struct level level;
    level_begin(&level, bfs);
    if (phase == BFS_SEED) {
        for (uint32_t i = 0; i < tile_share(bfs->source_count, BFS_TILE, tile); i++)
            claim(&level, bfs_source(bfs, tile * BFS_TILE + i));
    } else if (phase == BFS_THIN) {
        thin(&level);
    } else if (phase == BFS_PULL || phase == BFS_ADOPT) {
        pull(&level, phase, tile);
    } else if (phase == BFS_OUTPUT) {
        output(bfs, tile);
    } else {
        sweep(&level, phase, tile);
    }
    level_end(&level);
}
