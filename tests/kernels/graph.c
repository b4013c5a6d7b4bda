/* Making graphs, and their vertices' ids. */
#include <stdlib.h>

#include "kernels/buffer/buffer.h"
#include "kernels/graph/graph.h"
#include "tests/kernels/arcs.h"
#include "tests/kernels/host_maker.h"

enum { MOST_VERTICES = 24 };

/* The plain form of a small graph. */
struct table {
    bool leads[MOST_VERTICES][MOST_VERTICES];
    int64_t arcs;
    bool directed;
};

static struct table table_of(const struct arcs *arcs)
{
    struct table table = {0};
    for (size_t i = 0; i < arcs->count; i++) {
        int32_t from = arcs->from[i], to = arcs->to[i];
        table.leads[from][to] = from != to;
        table.leads[to][from] |= from != to && arcs->undirected;
    }
    for (int from = 0; from < MOST_VERTICES; from++) {
        for (int to = 0; to < MOST_VERTICES; to++) {
            table.arcs += table.leads[from][to];
            table.directed |= table.leads[from][to] != table.leads[to][from];
        }
    }
    return table;
}

/* By turns directed, symmetric, and one arc short of symmetric. */
static struct arcs small_graph(unsigned short seed)
{
    struct arcs arcs = {.random = {5, seed, seed}};
    arcs_add_random(&arcs, 1 + seed % MOST_VERTICES, seed % 5);
    for (size_t i = seed % 3 == 2, count = arcs.count; seed % 3 && i < count; i++)
        arcs_join(&arcs, arcs.to[i], arcs.from[i]);
    return arcs;
}

static void assert_counts(const lk_graph *graph, const struct arcs *arcs)
{
    struct table table = table_of(arcs);
    ck_assert_int_eq(lk_graph_vertices(graph), arcs->vertices);
    ck_assert_int_eq(lk_graph_arcs(graph), table.arcs);
    ck_assert_int_eq(lk_graph_is_directed(graph), table.directed);
}

static lk_graph *upload_as_rows(lk_client *client, const struct arcs *arcs)
{
    int64_t offsets[MOST_VERTICES + 1] = {0};
    int32_t to[MOST_VERTICES * 8], count = 0;
    for (int32_t vertex = 0; vertex < arcs->vertices; offsets[++vertex] = count)
        for (size_t i = 0; i < arcs->count; i++)
            if (arcs->from[i] == vertex)
                to[count++] = arcs->to[i];
    lk_arcs rows = {arcs->vertices, .to = to, .offsets = offsets, .undirected = arcs->undirected};
    lk_graph *graph = NULL;
    assert_ok(client, lk_graph_from_arcs(client, &rows, &graph));
    return graph;
}

CLIENT_TEST(repeats_and_loops_are_dropped_and_symmetry_is_noticed, "")
{
    for (unsigned short seed = 0; seed < 120; seed++) {
        struct arcs arcs = small_graph(seed);
        lk_graph *directed = arcs_upload(client, &arcs), *derived = NULL;
        assert_counts(directed, &arcs);
        assert_counts(upload_as_rows(client, &arcs), &arcs);
        arcs.undirected = true;
        assert_ok(client, lk_graph_undirected(directed, &derived));
        assert_counts(derived, &arcs);
        assert_counts(arcs_upload(client, &arcs), &arcs);
        assert_counts(upload_as_rows(client, &arcs), &arcs);
        arcs_free(&arcs);
    }
}

/* ---- The lists themselves, which no job shows: the type makes a graph in this process ---- */

static struct graph make_here(struct host_maker *host, const struct arcs *arcs)
{
    struct block from = {.host = arcs->from, .bytes = arcs->count * sizeof(int32_t)};
    struct block to = {.host = arcs->to, .bytes = from.bytes};
    union value arguments[16] = {0}, properties[8];
    argument_named(&graph_type.declaration, arguments, "vertices")->integer = arcs->vertices;
    argument_named(&graph_type.declaration, arguments, "undirected")->integer = arcs->undirected;
    argument_named(&graph_type.declaration, arguments, "from")->body = &(struct buffer){&from, LK_I32};
    argument_named(&graph_type.declaration, arguments, "to")->body = &(struct buffer){&to, LK_I32};
    struct graph graph = {0};
    ck_assert_int_eq(graph_type.create(&host->maker, arguments, &graph, properties), LK_OK);
    return graph;
}

/* Takes the best neighbour that is left, or the lowest. */
static int32_t take_neighbour(bool *left, const struct table *table, bool best)
{
    int32_t taken = NO_VERTEX, most = 0;
    for (int32_t vertex = 0; vertex < MOST_VERTICES; vertex++) {
        int32_t degree = 1;
        for (int32_t other = 0; best && other < MOST_VERTICES; other++)
            degree += table->leads[vertex][other] + table->leads[other][vertex];
        if (left[vertex] && degree > most)
            taken = vertex, most = degree;
    }
    if (taken != NO_VERTEX)
        left[taken] = false;
    return taken;
}

static bool list_is_right(const struct adjacency *lists, const struct table *table, int32_t vertex, bool in)
{
    bool left[MOST_VERTICES];
    int32_t list[MOST_VERTICES], length = 0;
    for (int32_t other = 0; other < MOST_VERTICES; other++)
        length += left[other] = in ? table->leads[other][vertex] : table->leads[vertex][other];
    for (int32_t i = 0; i < length || i < LEADS; i++)
        list[i] = take_neighbour(left, table, i < LEADS - 1);
    struct leads leads = {{list[0], list[1], list[2], length > LEADS ? MORE_VERTICES : list[3]}};
    return lists->offsets[vertex + 1] - lists->offsets[vertex] == length &&
           memcmp(&lists->neighbours[lists->offsets[vertex]], list, (size_t)length * sizeof *list) == 0 &&
           memcmp(&lists->leads[vertex], &leads, sizeof leads) == 0;
}

START_TEST(lists_start_with_the_neighbours_that_have_most_arcs)
{
    for (unsigned short seed = 0; seed < 240; seed++) {
        struct host_maker host;
        host_maker_init(&host);
        struct arcs arcs = small_graph(seed);
        arcs.undirected = seed % 7 == 0;
        struct table table = table_of(&arcs);
        struct graph graph = make_here(&host, &arcs);
        ck_assert_int_eq(graph.in.neighbours != graph.out.neighbours, table.directed);
        for (int32_t vertex = 0; vertex < arcs.vertices; vertex++)
            if (!list_is_right(&graph.out, &table, vertex, false) ||
                !list_is_right(&graph.in, &table, vertex, true))
                ck_abort_msg("with seed %u, vertex %d has a wrong list", seed, vertex);
        host_maker_destroy(&host);
        arcs_free(&arcs);
    }
}
END_TEST

/* ---- Ids ---- */

static void assert_ids(lk_client *client, lk_graph *graph, lk_place place, lk_element type,
                       const void *expected)
{
    lk_buffer *ids = buffer_new(client, place, type, (size_t)lk_graph_vertices(graph), NULL);
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_vertex_ids(client, lk_policy_default(), graph, ids, &plan));
    /* The plan alone keeps the graph alive. */
    lk_graph_free(graph);
    run_patiently(client, plan);
    void *got = buffer_contents(client, ids);
    ck_assert(memcmp(got, expected, lk_buffer_size(ids)) == 0);
    free(got);
}

CLIENT_TEST(vertices_keep_their_ids_also_in_a_derived_graph, "")
{
    enum { VERTICES = 40001 };
    static int64_t counted[VERTICES];
    static uint64_t scattered[VERTICES];
    for (int64_t i = 0; i < VERTICES; i++) {
        counted[i] = i - 7;
        scattered[i] = (uint64_t)i * UINT64_C(0x9E3779B97F4A7C15);
    }
    const struct {
        lk_arcs arcs;
        lk_element id_type;
    } cases[] = {
        {{.vertices = 0}, LK_BYTES},
        {{VERTICES, .first_id = -7}, LK_BYTES},
        {{VERTICES, .ids = scattered}, LK_I64},
        {{VERTICES, .ids = scattered, .id_type = LK_U64}, LK_U64},
    };
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++) {
        lk_graph *graphs[2] = {NULL};
        assert_ok(client, lk_graph_from_arcs(client, &cases[i].arcs, &graphs[0]));
        assert_ok(client, lk_graph_undirected(graphs[0], &graphs[1]));
        for (unsigned k = 0; k < 2; k++) {
            ck_assert_int_eq(lk_graph_first_id(graphs[k]), cases[i].arcs.first_id);
            ck_assert_int_eq(lk_graph_id_type(graphs[k]), cases[i].id_type);
            assert_ids(client, graphs[k], (lk_place)k, cases[i].id_type ? cases[i].id_type : LK_I64,
                       cases[i].id_type ? (const void *)scattered : counted);
        }
    }
}

CLIENT_TEST(derived_graph_is_searched_both_ways_after_its_original_is_gone, "")
{
    struct arcs arcs = {0};
    arcs_add_kronecker(&arcs, 12, 4);
    lk_bfs bfs = search_prepare(client, &arcs, LK_DEVICE);
    lk_graph *directed = bfs.graph;
    assert_ok(client, lk_graph_undirected(directed, &bfs.graph));
    lk_graph_free(directed);
    arcs.undirected = true;
    struct levels expected = arcs_search(&arcs, &(int32_t){0}, 1, INT64_MAX);
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_bfs(client, lk_policy_default(), &bfs, &plan));
    search_check(client, plan, &bfs, &expected, "a derived graph");
    levels_free(&expected);
    arcs_free(&arcs);
}

/* ---- Refusals ---- */

CLIENT_TEST(bad_graph_is_refused_with_the_cause, "")
{
    static const int32_t good[] = {0, 1, 2}, high[] = {0, 3, 4}, low[] = {0, 1, -1};
    const struct {
        lk_arcs arcs;
        const char *cause;
    } cases[] = {
        {{3, 3, high, .to = good}, "from[1] is 3, outside 0..2"},
        {{3, 3, good, .to = low}, "to[2] is -1, outside 0..2"},
        {{3, .to = high, .offsets = (int64_t[]){0, 1, 1, 3}}, "vertex 2 has an arc to 3, outside 0..2"},
        {{3, .to = good, .offsets = (int64_t[]){0, 2, 1, 3}}, "offsets fall from 2 to 1 at vertex 1"},
        {{3, .to = good, .offsets = (int64_t[]){1, 1, 1, 3}}, "offsets must start at 0"},
        {{3, .to = good, .offsets = (int64_t[]){0, 1, 1, -3}}, "number of arcs"},
        {{3, 3, good, good, .offsets = (int64_t[]){0, 1, 2, 3}}, "either offsets or from"},
        {{3, -1, good, .to = good}, "number of arcs"},
        {{3, 3, .to = good}, "from is NULL"},
        {{.vertices = -1}, "vertices is -1"},
        {{.vertices = INT64_C(1) << 31}, "vertices is 2147483648, outside 0..2147483647"},
        {{3, .first_id = INT64_MAX - 1}, "would not fit"},
        {{3, .ids = good, .id_type = LK_I32}, "id_type"},
        {{3, .first_id = 7, .ids = (int64_t[]){1, 2, 3}}, "either ids or first_id"},
        {{3, .ids = (int64_t[]){1, 5, 5}}, "vertices 1 and 2 both have 5"},
        {{4, .ids = (int64_t[]){-2, INT64_MAX - 1, 9, -2}}, "vertices 0 and 3 both have -2"},
        {{3, .ids = (uint64_t[]){UINT64_MAX, 0, UINT64_MAX}, .id_type = LK_U64},
         "vertices 0 and 2 both have 18446744073709551615"},
    };
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++) {
        lk_graph *graph = NULL;
        assert_refused(client, lk_graph_from_arcs(client, &cases[i].arcs, &graph), LK_ERR_ARGUMENT,
                       cases[i].cause);
    }
    await_empty(client);
}

CLIENT_TEST(ids_need_a_buffer_of_their_type_and_number, "")
{
    lk_graph *graph = NULL;
    lk_plan *plan = NULL;
    assert_ok(client, lk_graph_from_arcs(client, &(lk_arcs){.vertices = 3}, &graph));
    lk_buffer *two = buffer_new(client, LK_DEVICE, LK_I64, 2, NULL);
    lk_buffer *narrow = buffer_new(client, LK_DEVICE, LK_I32, 3, NULL);
    assert_refused(client, lk_plan_vertex_ids(client, lk_policy_default(), graph, two, &plan),
                   LK_ERR_ARGUMENT, "ids has 2 elements, but it needs 3");
    assert_refused(client, lk_plan_vertex_ids(client, lk_policy_default(), graph, narrow, &plan),
                   LK_ERR_ARGUMENT, "ids holds i32, but it needs i64");
}

/* A handle for a named copy of `data`. */
static long wire_buffer(struct wire *wire, lk_client *client, const char *name, lk_element element,
                        size_t length, const void *data)
{
    assert_ok(client, lk_buffer_keep(buffer_new(client, LK_DEVICE, element, length, data), name));
    return wire_handle(wire, "open", "['%s']", name);
}

static long arcs_in(const msgpack_object *graph)
{
    return wire_integer(value_get(graph, "properties"), "arcs");
}

/* What liblk never sends. */
CLIENT_TEST(socket_takes_indices_of_either_width_and_refuses_mixed_forms, "")
{
    struct wire *wire = wire_open();
    long offsets = wire_buffer(wire, client, "offsets", LK_I32, 4, (int32_t[]){0, 2, 2, 3});
    long from = wire_buffer(wire, client, "from", LK_I64, 3, (int64_t[]){2, 1, 0});
    long to = wire_buffer(wire, client, "to", LK_I64, 3, (int64_t[]){1, 2, 2});
    long huge = wire_buffer(wire, client, "huge", LK_I64, 3, (int64_t[]){1, (INT64_C(1) << 32) + 1, 0});
    static const char pair[] = "['graph', {'vertices': 3, '%s': %ld, '%s': %ld}]";
    ck_assert_int_eq(arcs_in(wire_call(wire, "create", pair, "offsets", offsets, "to", to)), 2);
    ck_assert_int_eq(arcs_in(wire_call(wire, "create", pair, "from", from, "to", to)), 3);
    long graph = wire_handle(wire, "create", pair, "from", from, "to", to);
    const struct {
        const char *first_name;
        long first;
        const char *second_name;
        long second;
        const char *cause;
    } cases[] = {
        {"from", from, "to", huge, "to[1] is 4294967297, outside 0..2"},
        {"from", offsets, "to", to, "from has 4 elements, but it needs 3"},
        {"offsets", from, "to", to, "offsets has 3 elements, but it needs 4"},
        {"offsets", offsets, "from", from, "to is missing"},
        {"ids", from, "to", to, "either offsets or from"},
        {"ids", offsets, "to", to, "ids holds i32"},
        {"graph", graph, "to", to, "nothing but undirected"},
    };
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++) {
        wire_ask(wire, "create", pair, cases[i].first_name, cases[i].first, cases[i].second_name,
                 cases[i].second);
        wire_expect_error(wire, LK_ERR_ARGUMENT, cases[i].cause);
    }
    wire_ask(wire, "create", "['graph', {'from': %ld, 'to': %ld}]", from, to);
    wire_expect_error(wire, LK_ERR_ARGUMENT, "vertices is missing");
    wire_close(wire);
}

SUITE(graph)
{
    suite_add(repeats_and_loops_are_dropped_and_symmetry_is_noticed, ONCE);
    suite_add(lists_start_with_the_neighbours_that_have_most_arcs, ONCE);
    suite_add(vertices_keep_their_ids_also_in_a_derived_graph, EACH_BACKEND);
    suite_add(derived_graph_is_searched_both_ways_after_its_original_is_gone, EACH_BACKEND);
    suite_add(bad_graph_is_refused_with_the_cause, ONCE);
    suite_add(ids_need_a_buffer_of_their_type_and_number, ONCE);
    suite_add(socket_takes_indices_of_either_width_and_refuses_mixed_forms, ONCE);
}
