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
    [IDS] = {"ids", "i64 or u64, in place of first_id: what people call each vertex; no two alike",
             FIELD_BUFFER, .optional = true, .access = ACCESS_READ},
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

static bool copy_ids(struct maker *maker, const struct block *ids, struct graph *graph)
{
    const void *copy = maker_fetch(maker, ids);
    graph->ids = copy ? maker_place_padded(maker, copy, ids->bytes) : NULL;
    maker->give_back(maker, copy);
    return graph->ids;
}

static bool ids_rise(const uint64_t *ids, uint32_t count, lk_element type)
{
    uint64_t sign = type == LK_I64 ? UINT64_C(1) << 63 : 0;
    for (uint32_t i = 1; i < count; i++)
        if ((ids[i - 1] ^ sign) >= (ids[i] ^ sign))
            return false;
    return true;
}

/* By radix, so that no choice of ids makes it slow. An even number of passes leaves them in `ids`. */
static void sort_ids(uint64_t *ids, uint64_t *spare, uint32_t count)
{
    enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, PASSES = 6 };
    for (unsigned pass = 0; pass < PASSES; pass++) {
        const uint64_t *from = pass % 2 ? spare : ids;
        uint64_t *to = pass % 2 ? ids : spare;
        uint32_t next[DIGITS + 1] = {0}, shift = pass * DIGIT_BITS;
        for (uint32_t i = 0; i < count; i++)
            next[(from[i] >> shift) % DIGITS + 1]++;
        for (unsigned digit = 0; digit < DIGITS; digit++)
            next[digit + 1] += next[digit];
        for (uint32_t i = 0; i < count; i++)
            to[next[(from[i] >> shift) % DIGITS]++] = from[i];
    }
}

static lk_status refuse_repeated_id(struct maker *maker, const struct graph *graph, uint64_t id)
{
    const uint64_t *ids = maker_fetch(maker, graph->ids);
    if (!ids)
        return maker->cause->status;
    uint32_t first = 0;
    while (ids[first] != id)
        first++;
    uint32_t second = first + 1;
    while (ids[second] != id)
        second++;
    bool negative = graph->id_type == LK_I64 && (int64_t)id < 0;
    return fail(maker->cause, LK_ERR_ARGUMENT,
                "ids must differ, but vertices %" PRIu32 " and %" PRIu32 " both have %s%" PRIu64, first,
                second, negative ? "-" : "", negative ? -id : id);
}

/* Checks the copy that was placed, which no client can rewrite. */
static lk_status place_distinct_ids(struct maker *maker, const struct block *given, struct graph *graph)
{
    uint64_t *ids = maker_fetch(maker, given);
    if (!ids || !(graph->ids = maker_place_padded(maker, ids, given->bytes)))
        return maker->cause->status;
    if (!ids_rise(ids, graph->vertices, graph->id_type)) {
        uint64_t *spare = maker->borrow(maker, graph->ids->bytes);
        if (!spare)
            return maker->cause->status;
        sort_ids(ids, spare, graph->vertices);
        maker->give_back(maker, spare);
        for (uint32_t i = 1; i < graph->vertices; i++)
            if (ids[i - 1] == ids[i])
                return refuse_repeated_id(maker, graph, ids[i]);
    }
    maker->give_back(maker, ids);
    return LK_OK;
}

static lk_status read_ids(struct maker *maker, const union value *arguments, struct graph *graph)
{
    const struct buffer *ids = arguments[IDS].body;
    if (ids && arguments[FIRST_ID].integer)
        return fail(maker->cause, LK_ERR_ARGUMENT, "give either ids or first_id");
    if (ids) {
        graph->id_type = ids->element == LK_U64 ? LK_U64 : LK_I64;
        if (buffer_expect(ids, "ids", graph->id_type, graph->vertices, "one for each vertex", maker->cause))
            return maker->cause->status;
        return place_distinct_ids(maker, ids->block, graph);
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
    return !other->ids || copy_ids(maker, other->ids, graph) ? LK_OK : maker->cause->status;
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
