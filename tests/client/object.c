/* Matrices and graphs that outlive their client. */
#include "tests/daemon/scene.h"

static lk_graph *graph_of_two_arcs(lk_client *client)
{
    lk_arcs arcs = {3, 2, (int32_t[]){0, 1}, (int32_t[]){1, 2}, .first_id = 10};
    lk_graph *graph = NULL;
    assert_ok(client, lk_graph_from_arcs(client, &arcs, &graph));
    return graph;
}

static void assert_two_arcs(const lk_graph *graph)
{
    ck_assert(lk_graph_vertices(graph) == 3 && lk_graph_arcs(graph) == 2);
    ck_assert(lk_graph_is_directed(graph) && lk_graph_first_id(graph) == 10);
}

CLIENT_TEST(named_graph_opens_in_another_client_and_only_as_a_graph, "")
{
    lk_client *maker = client_connect("socket");
    assert_ok(maker, lk_graph_keep(graph_of_two_arcs(maker), "path"));
    lk_disconnect(maker);
    lk_graph *graph = NULL;
    lk_matrix *matrix = NULL;
    assert_refused(client, lk_matrix_open(client, "path", &matrix), LK_ERR_ARGUMENT, "not a matrix");
    assert_ok(client, lk_graph_open(client, "path", &graph));
    assert_two_arcs(graph);
    lk_graph_free(graph);
    assert_ok(client, lk_drop(client, "path"));
    assert_status(client, lk_graph_open(client, "path", &graph), LK_ERR_NOT_FOUND);
    lk_graph_free(graph);
    await_empty(client);
}

CLIENT_TEST(detached_job_keeps_a_matrix_and_a_graph, "")
{
    lk_client *maker = client_connect("socket");
    lk_coo coo = {2, 3, 1, (int32_t[]){1}, (int32_t[]){2}, (float[]){1, 2}, LK_C64, .format = LK_FORMAT_COO};
    lk_matrix *matrix = NULL;
    assert_ok(maker, lk_matrix_from_coo(maker, &coo, &matrix));
    lk_arg outputs[] = {lk_arg_matrix("b", matrix), lk_arg_graph("g", graph_of_two_arcs(maker))};
    uint64_t id = 0;
    assert_ok(maker, lk_detach(noop_plan(maker, lk_policy_default()), outputs, 2, NULL, &id));
    lk_disconnect(maker);

    lk_graph *graph = NULL;
    assert_refused(client, lk_detached_graph(client, id, "b", &graph), LK_ERR_ARGUMENT, "not a graph");
    assert_ok(client, lk_detached_graph(client, id, "g", &graph));
    assert_two_arcs(graph);
    assert_ok(client, lk_detached_matrix(client, id, "b", &matrix));
    ck_assert(lk_matrix_rows(matrix) == 2 && lk_matrix_cols(matrix) == 3 && lk_matrix_entries(matrix) == 1);
    ck_assert(lk_matrix_precision(matrix) == LK_C64 && lk_matrix_format(matrix) == LK_FORMAT_COO);
    ck_assert_str_eq(lk_matrix_layout(matrix), "coo");
}

SUITE(client_object)
{
    suite_add(named_graph_opens_in_another_client_and_only_as_a_graph, ONCE);
    suite_add(detached_job_keeps_a_matrix_and_a_graph, ONCE);
}
