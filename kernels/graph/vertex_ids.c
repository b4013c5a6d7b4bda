#include "kernels/graph/vertex_ids.h"

#include "kernels/copy/plan.h"
#include "kernels/graph/graph.h"

enum { GRAPH, IDS };

static const struct field fields[] = {
    [GRAPH] = {"graph", "whose vertices are meant", FIELD_OBJECT, .object = "graph"},
    [IDS] = {"ids", "an element for each vertex, of the graph's id type, or i64 if it has none", FIELD_BUFFER,
             .access = ACCESS_WRITE},
};

static const struct block *count_from_first_id(struct maker *maker, const struct graph *graph)
{
    int64_t *ids = maker->borrow(maker, graph->vertices * sizeof *ids);
    if (!ids)
        return NULL;
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++)
        ids[vertex] = graph->first_id + vertex;
    return maker_place_padded(maker, ids, graph->vertices * sizeof *ids);
}

static lk_status plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    const struct graph *graph = arguments[GRAPH].body;
    const struct buffer *to = arguments[IDS].body;
    struct buffer from = {graph->ids, graph->ids ? graph->id_type : LK_I64};
    if (buffer_expect(to, "ids", from.element, graph->vertices, "one for each vertex", maker->cause) ||
        (!from.block && !(from.block = count_from_first_id(maker, graph))))
        return maker->cause->status;
    *tiles = copy_lay_out(&from, to, params);
    return LK_OK;
}

static uint64_t effort(const union value *arguments)
{
    const struct graph *graph = arguments[GRAPH].body;
    return graph->ids ? 0 : graph->vertices * sizeof(int64_t);
}

const struct kind vertex_ids_kind = {
    .declaration = {"vertex_ids", "what people call each vertex of a graph", DECLARE_ARGUMENTS(fields)},
    .plan = plan,
    .effort = effort,
    .tile = vertex_ids_tile,
};
