/* Making a graph, from a client's arcs or from another graph. */
#include "kernels/graph/graph.h"

#include <inttypes.h>

#include "kernels/graph/place.h"
#include "protocol/element.h"

enum { VERTICES, OFFSETS, FROM, TO, UNDIRECTED, FIRST_ID, IDS, GRAPH };
enum { ARCS = VERTICES + 1, DIRECTED, FIRST_ID_PROPERTY, ID_TYPE };
enum { NOT_GIVEN = -1 };

static const struct field fields[] = {
    [VERTICES] = {"vertices", "how many it has; needed unless `graph` is given", FIELD_INTEGER,
                  .optional = true, .fallback.integer = NOT_GIVEN, .max = INT32_MAX},
    [OFFSETS] = {"offsets", "i64 or i32: where each vertex's arcs start, from 0, and then the number of arcs",
                 FIELD_BUFFER, .optional = true, .access = ACCESS_READ},
    [FROM] = {"from", "i32 or i64, in place of offsets: the vertex that each arc leaves, from 0",
              FIELD_BUFFER, .optional = true, .access = ACCESS_READ},
    [TO] = {"to", "i32 or i64: the vertex that each arc leads to", FIELD_BUFFER, .optional = true,
            .access = ACCESS_READ},
    [UNDIRECTED] = {"undirected", "whether each arc leads both ways", FIELD_CHOICE, .optional = true,
                    .choices = no_yes_names},
    [FIRST_ID] = {"first_id", "what people call vertex 0; the others count on from it", FIELD_INTEGER,
                  .optional = true, .min = INT64_MIN, .max = INT64_MAX},
    [IDS] = {"ids", "i64 or u64, in place of first_id: what people call each vertex", FIELD_BUFFER,
             .optional = true, .access = ACCESS_READ},
    [GRAPH] = {"graph", "another graph, whose vertices, ids and arcs it takes", FIELD_OBJECT,
               .optional = true, .object = "graph"},
};

static const struct field properties_declared[] = {
    [VERTICES] = {"vertices", "how many it has", .type = FIELD_INTEGER},
    [ARCS] = {"arcs", "how many it has, less repeats and loops", .type = FIELD_INTEGER},
    [DIRECTED] = {"directed", "whether some arc has none that leads back", FIELD_CHOICE,
                  .choices = no_yes_names},
    [FIRST_ID_PROPERTY] = {"first_id", "what people call vertex 0, unless it has ids", .type = FIELD_INTEGER},
    [ID_TYPE] = {"id_type", "of its ids; bytes if it has none", FIELD_CHOICE, .choices = element_names},
};

static lk_status copy_ids(struct maker *maker, const struct block *ids, struct graph *graph)
{
    const void *copy = maker_fetch(maker, ids);
    graph->ids = copy ? maker_place(maker, copy, ids->bytes) : NULL;
    maker->give_back(maker, copy);
    return graph->ids ? LK_OK : maker->cause->status;
}

static lk_status read_ids(struct maker *maker, const union value *arguments, struct graph *graph)
{
    const struct buffer *ids = arguments[IDS].body;
    if (ids) {
        graph->id_type = ids->element == LK_U64 ? LK_U64 : LK_I64;
        if (buffer_expect(ids, "ids", graph->id_type, graph->vertices, "one for each vertex", maker->cause))
            return maker->cause->status;
        return copy_ids(maker, ids->block, graph);
    }
    graph->first_id = arguments[FIRST_ID].integer;
    if (graph->vertices && graph->first_id > INT64_MAX - (graph->vertices - 1))
        return fail(maker->cause, LK_ERR_ARGUMENT,
                    "first_id is %" PRId64 ", so the last vertex's id would not fit in 64 bits",
                    graph->first_id);
    return LK_OK;
}

static lk_status read_arcs(struct maker *maker, const union value *arguments, struct graph *graph,
                           struct pattern *arcs)
{
    if (arguments[VERTICES].integer == NOT_GIVEN)
        return fail(maker->cause, LK_ERR_ARGUMENT, "vertices is missing");
    graph->vertices = (uint32_t)arguments[VERTICES].integer;
    struct pattern_source source = {.rows = graph->vertices,
                                    .cols = graph->vertices,
                                    .offsets = arguments[OFFSETS].body,
                                    .row_indices = arguments[FROM].body,
                                    .columns = arguments[TO].body,
                                    .is_graph = true};
    lk_status status = read_ids(maker, arguments, graph);
    return status != LK_OK ? status : pattern_read(maker, &source, arcs);
}

static lk_status take_arcs(struct maker *maker, const union value *arguments, struct graph *graph,
                           struct pattern *arcs)
{
    if (arguments[VERTICES].integer != NOT_GIVEN || arguments[OFFSETS].body || arguments[FROM].body ||
        arguments[TO].body || arguments[FIRST_ID].integer || arguments[IDS].body)
        return fail(maker->cause, LK_ERR_ARGUMENT, "with graph, give nothing but undirected");
    const struct graph *other = arguments[GRAPH].body;
    *graph =
        (struct graph){.vertices = other->vertices, .first_id = other->first_id, .id_type = other->id_type};
    *arcs = (struct pattern){.rows = other->vertices, .cols = other->vertices};
    if (!(arcs->offsets = maker_fetch(maker, other->out_offsets)) ||
        !(arcs->columns = maker_fetch(maker, other->out_neighbours)))
        return maker->cause->status;
    return other->ids ? copy_ids(maker, other->ids, graph) : LK_OK;
}

static lk_status create(struct maker *maker, const union value *arguments, void *body,
                        union value *properties)
{
    struct graph *graph = body;
    struct pattern arcs;
    struct lists lists;
    if ((arguments[GRAPH].body ? take_arcs : read_arcs)(maker, arguments, graph, &arcs) ||
        lists_make(maker, &arcs, arguments[UNDIRECTED].integer, &lists) ||
        graph_place_lists(maker, &lists, graph))
        return maker->cause->status;
    properties[VERTICES].integer = graph->vertices;
    properties[ARCS].integer = (int64_t)graph->arcs;
    properties[DIRECTED].integer = lists_are_directed(&lists);
    properties[FIRST_ID_PROPERTY].integer = graph->first_id;
    properties[ID_TYPE].integer = graph->id_type;
    return LK_OK;
}

static uint64_t effort(const union value *arguments)
{
    const struct graph *other = arguments[GRAPH].body;
    uint64_t vertices = arguments[VERTICES].integer == NOT_GIVEN ? 0 : (uint64_t)arguments[VERTICES].integer;
    if (other)
        vertices = other->vertices;
    return pattern_effort(vertices, other ? other->arcs : 0) + vertices * sizeof(struct leads) +
           reading_effort(arguments[FROM].body) + reading_effort(arguments[TO].body);
}

const struct object_type graph_type = {
    .declaration = {"graph", "vertices and the arcs between them", DECLARE_ARGUMENTS(fields),
                    DECLARE_RESULTS(properties_declared)},
    .body_size = sizeof(struct graph),
    .create = create,
    .effort = effort,
};
