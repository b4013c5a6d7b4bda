#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "kernels/bfs/tile.h"
#include "kernels/buffer/buffer.h"
#include "kernels/graph/graph.h"

static_assert(sizeof(struct bfs_params) <= STEP_PARAMS, "the params lie in the step");

enum {
    PULL_VERTICES_AN_ARC = 2,        /* a pull looks at so many in the time that a push takes for an arc */
    LEAST_PULL_ARCS = 32 * BFS_TILE, /* fewer are pushed in the time of a pull's second phase */
};

/* A share is the vertices that have about as many arcs as a warp follows at once. */
enum {
    SHARE_ARCS = 128,
    THIN_SHARES = 124,        /* in a thin level: four for each warp that works on it */
    STRIDE_SHARES = 4,        /* for each tile of a stride: with fewer, more of their work is each other's */
    LEAST_STRIDE_SHARES = 16, /* below that, one tile is faster */
};

enum { GRAPH, SOURCE, SOURCES, DEPTHS, PARENTS, MAX_DEPTH };

static const struct field fields[] = {
    [GRAPH] = {"graph", "the graph", FIELD_OBJECT, .object = "graph"},
    [SOURCE] = {"source", "the vertex to start from, counted from 0", FIELD_REAL, .optional = true,
                .varies = true, .offset = offsetof(struct bfs_params, source)},
    [SOURCES] = {"sources", "i32, in place of source: several; those that are no vertex are skipped",
                 FIELD_BUFFER, .optional = true, .access = ACCESS_READ},
    [DEPTHS] = {"depths", "i32: each vertex's, or -1 where it was not reached", FIELD_BUFFER,
                .access = ACCESS_WRITE},
    [PARENTS] = {"parents", "i32: each vertex's lowest-numbered one, or -1; a source is its own",
                 FIELD_BUFFER, .optional = true, .access = ACCESS_WRITE},
    [MAX_DEPTH] = {"max_depth", "how far to search", FIELD_INTEGER, .optional = true,
                   .fallback.integer = INT32_MAX, .max = INT64_MAX},
};

static const struct field results[] = {
    {"reached", "how many vertices, the sources too", .type = FIELD_INTEGER},
    {"max_depth", "the greatest depth, or -1 if there was no source", .type = FIELD_INTEGER},
};

static lk_status plan_sources(const union value *arguments, struct bfs_params *bfs, struct cause *cause)
{
    const struct buffer *sources = arguments[SOURCES].body;
    bfs->source = arguments[SOURCE].real;
    uint64_t count = 1;
    if (!bfs->vertices)
        return fail(cause, LK_ERR_ARGUMENT, "the graph has no vertex to start from");
    if (!sources && bfs->source != floor(bfs->source))
        return fail(cause, LK_ERR_ARGUMENT, "source is %.17g, not a whole number", bfs->source);
    if (!sources && bfs_source(bfs, 0) == NO_VERTEX)
        return fail(cause, LK_ERR_ARGUMENT, "source is %.17g, outside 0..%" PRIu32, bfs->source,
                    bfs->vertices - 1);
    if (sources && buffer_count(sources, "sources", LK_I32, &count, cause) != LK_OK)
        return cause->status;
    if (count > INT32_MAX)
        return fail(cause, LK_ERR_LIMIT, "sources has %" PRIu64 " elements, and may have %d", count,
                    INT32_MAX);
    bfs->sources = sources ? sources->block->address : NULL;
    bfs->source_count = (uint32_t)count;
    return LK_OK;
}

static lk_status plan_outputs(const union value *arguments, struct bfs_params *bfs, struct cause *cause)
{
    const struct buffer *depths = arguments[DEPTHS].body, *parents = arguments[PARENTS].body;
    if (buffer_expect(depths, "depths", LK_I32, bfs->vertices, "one for each vertex", cause) ||
        (parents && buffer_expect(parents, "parents", LK_I32, bfs->vertices, "one for each vertex", cause)))
        return cause->status;
    bfs->depths_out = depths->block->address;
    bfs->parents_out = parents ? parents->block->address : NULL;
    bfs->output_tile = buffer_tile_bytes(depths, parents) / (2 * sizeof(int32_t));
    return LK_OK;
}

static bool plan_scratch(struct maker *maker, const struct graph *graph, struct bfs_params *bfs)
{
    size_t vertices = graph->vertices;
    for (struct bfs_queue *queue = bfs->queues; queue < bfs->queues + QUEUES; queue++)
        if (!(queue->entries = maker_scratch(maker, MIN(vertices, graph->arcs) * sizeof *queue->entries)) ||
            !(queue->tile_starts = maker_scratch(maker, divide_up(graph->arcs, BFS_TILE) * sizeof(uint32_t))))
            return false;
    return (bfs->state = maker_scratch(maker, sizeof *bfs->state)) &&
           (bfs->depths = maker_scratch(maker, vertices * sizeof(int32_t))) &&
           (!bfs->parents_out || (bfs->parents = maker_scratch(maker, vertices * sizeof(int32_t))));
}

static lk_status plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    const struct graph *graph = arguments[GRAPH].body;
    struct bfs_params *bfs = params;
    *bfs = (struct bfs_params){.out = graph->out,
                               .in = graph->in,
                               .pull_arcs = MAX(graph->vertices / PULL_VERTICES_AN_ARC, LEAST_PULL_ARCS),
                               .vertices = graph->vertices,
                               .max_depth = (uint32_t)MIN(arguments[MAX_DEPTH].integer, INT32_MAX)};
    if (plan_sources(arguments, bfs, maker->cause) || plan_outputs(arguments, bfs, maker->cause) ||
        !plan_scratch(maker, graph, bfs))
        return maker->cause->status;
    bfs->thin_share = (uint32_t)divide_up(SHARE_ARCS, MAX(graph->arcs / graph->vertices, LEADS));
    bfs->thin_most = MIN(bfs->thin_share * THIN_SHARES, THIN_VERTICES);
    /* On the CPU phases are too cheap for strides to pay. */
    bfs->stride_share = !maker->workers.on_gpu || graph->arcs / graph->vertices > STRIDE_DEGREE
                            ? 0
                            : bfs->thin_share * STRIDE_SHARES;
    bfs->stride_least = bfs->thin_share * LEAST_STRIDE_SHARES;
    *tiles = tiles_for(graph->vertices, BFS_CLEAR_TILE);
    return LK_OK;
}

static uint8_t inner_phases(const void *params)
{
    (void)params;
    return BFS_OUTPUT;
}

const struct kind bfs_kind = {
    .declaration = {"bfs", "a breadth-first search", DECLARE_ARGUMENTS(fields), DECLARE_RESULTS(results)},
    .plan = plan,
    .inner_phases = inner_phases,
    .tile = bfs_tile,
};
