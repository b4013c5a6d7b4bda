/* Graphs. */
#include "client/client.h"
#include "protocol/element.h"

struct lk_graph {
    struct held held;
    int64_t vertices, arcs, first_id;
    bool directed;
    lk_element id_type;
};

static lk_status adopt(lk_client *client, const msgpack_object *reply, lk_graph **graph)
{
    void *held = NULL;
    lk_status status = held_adopt(client, reply, sizeof(lk_graph), &held);
    if (status != LK_OK)
        return status;
    lk_graph *made = *graph = held;
    made->vertices = object_integer(reply, "vertices");
    made->arcs = object_integer(reply, "arcs");
    made->first_id = object_integer(reply, "first_id");
    made->directed = object_choice(reply, "directed", no_yes_names) > 0;
    made->id_type = (lk_element)object_choice(reply, "id_type", element_names);
    return LK_OK;
}

static lk_status create(lk_client *client, struct object_source *source, lk_graph **graph)
{
    const msgpack_object *reply = NULL;
    lk_status status = source_create(client, "graph", source, &reply);
    if (status == LK_OK)
        status = adopt(client, reply, graph);
    source_release(source);
    return status;
}

static int64_t arc_count(const lk_arcs *arcs)
{
    return arcs->offsets ? arcs->offsets[arcs->vertices] : arcs->count;
}

/* Only what it takes to read the arrays safely. The daemon checks the rest. */
static lk_status check(lk_client *client, const lk_arcs *arcs)
{
    struct cause *cause = &client->cause;
    if (source_check_size(client, "vertices", arcs->vertices))
        return cause->status;
    if (arcs->offsets && arcs->from)
        return fail(cause, LK_ERR_ARGUMENT, "give either offsets or from");
    if (arc_count(arcs) < 0)
        return fail(cause, LK_ERR_ARGUMENT, "%s the number of arcs",
                    arcs->offsets ? "offsets must end with" : "count must be");
    if (arcs->id_type != LK_BYTES && arcs->id_type != LK_I64 && arcs->id_type != LK_U64)
        return fail(cause, LK_ERR_ARGUMENT, "id_type must be LK_I64 or LK_U64");
    return LK_OK;
}

lk_status lk_graph_from_arcs(lk_client *client, const lk_arcs *arcs, lk_graph **graph)
{
    *graph = NULL;
    lk_status status = check(client, arcs);
    if (status != LK_OK)
        return status;
    size_t vertices = (size_t)arcs->vertices, count = (size_t)arc_count(arcs);
    struct host_array offsets = {"offsets", LK_I64, vertices + 1, arcs->offsets};
    struct host_array from = {"from", LK_I32, count, arcs->from};
    struct object_source source = {
        .args = {lk_arg_integer("vertices", arcs->vertices), lk_arg_integer("first_id", arcs->first_id),
                 lk_arg_text("undirected", no_yes_names[arcs->undirected])},
        .arrays = {arcs->offsets ? offsets : from,
                   {"to", LK_I32, count, arcs->to},
                   {arcs->ids ? "ids" : NULL, arcs->id_type ? arcs->id_type : LK_I64, vertices, arcs->ids}}};
    return create(client, &source, graph);
}

lk_status lk_graph_undirected(lk_graph *graph, lk_graph **undirected)
{
    *undirected = NULL;
    struct object_source source = {.args = {lk_arg_graph("graph", graph), lk_arg_text("undirected", "yes")}};
    return create(graph->held.client, &source, undirected);
}

lk_status lk_detached_graph(lk_client *client, uint64_t id, const char *name, lk_graph **graph)
{
    *graph = NULL;
    const msgpack_object *reply = NULL;
    lk_status status = object_open(client, "graph", name, id, &reply);
    return status != LK_OK ? status : adopt(client, reply, graph);
}

lk_status lk_graph_open(lk_client *client, const char *name, lk_graph **graph)
{
    return lk_detached_graph(client, 0, name, graph);
}

lk_status lk_graph_keep(lk_graph *graph, const char *name)
{
    return object_keep(&graph->held, name);
}

void lk_graph_free(lk_graph *graph)
{
    held_free((struct held *)graph);
}

int64_t lk_graph_vertices(const lk_graph *graph)
{
    return graph->vertices;
}

int64_t lk_graph_arcs(const lk_graph *graph)
{
    return graph->arcs;
}

bool lk_graph_is_directed(const lk_graph *graph)
{
    return graph->directed;
}

int64_t lk_graph_first_id(const lk_graph *graph)
{
    return graph->first_id;
}

lk_element lk_graph_id_type(const lk_graph *graph)
{
    return graph->id_type;
}
