#include "client/lkctl/graph.h"

#include "client/lkctl/object.h"

static enum exit_status open_loaded(const struct session *session, const char *source, lk_graph **graph)
{
    union object object = {0};
    enum exit_status status = object_open_loaded(session, CONTENT_GRAPH, source, &object);
    *graph = object.graph;
    if (status || !session->options.given[OPTION_UNDIRECTED] || !lk_graph_is_directed(object.graph))
        return status;
    return session_check(session, lk_graph_undirected(object.graph, graph), source);
}

enum exit_status graph_upload(const struct session *session, const char *source, lk_graph **graph)
{
    if (is_loaded(source))
        return open_loaded(session, source, graph);
    struct digraph digraph;
    struct format_error error;
    if (!graph_load(source, &digraph, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    lk_arcs arcs = {.vertices = digraph.vertices,
                    .offsets = digraph.offsets,
                    .to = digraph.targets,
                    .undirected = session->options.given[OPTION_UNDIRECTED],
                    .first_id = digraph.first_id,
                    .ids = digraph.ids,
                    .id_type = digraph.ids && !digraph.signed_ids ? LK_U64 : LK_I64};
    lk_status outcome = lk_graph_from_arcs(session->client, &arcs, graph);
    graph_free(&digraph);
    return session_check(session, outcome, source);
}

json_t *graph_shape(const lk_graph *graph)
{
    return json_pack("{sI sI sb}", "vertices", (json_int_t)lk_graph_vertices(graph), "arcs",
                     (json_int_t)lk_graph_arcs(graph), "directed", lk_graph_is_directed(graph));
}
