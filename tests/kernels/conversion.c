/* What converting matrices and graphs costs the host. */
#include <stdlib.h>

#include "kernels/graph/graph.h"
#include "kernels/matrix/matrix.h"
#include "kernels/values/step.h"
#include "protocol/bounds.h"
#include "tests/daemon/scene.h"
#include "tests/kernels/host_maker.h"

enum { SIDE = 1 << 16, ENTRIES = 32 * SIDE };

/* Of 4-byte elements. They are below SIDE, in no order. */
static struct buffer random_buffer(struct host_maker *host, lk_element element, size_t length)
{
    static unsigned short state[3];
    const struct block *block = host->maker.allocate(&host->maker, LK_DEVICE, length * sizeof(int32_t));
    for (size_t i = 0; i < length; i++)
        ((int32_t *)block->host)[i] = (int32_t)(nrand48(state) % SIDE);
    return (struct buffer){block, element};
}

/* Also starts the count anew, as the daemon does for each step. */
static void assert_peak(struct host_maker *host, const char *what, size_t bytes_an_entry)
{
    ck_assert_msg(host->peak <= bytes_an_entry * ENTRIES, "%s held %.1f bytes an entry", what,
                  (double)host->peak / ENTRIES);
    host->peak = host->borrowed = 0;
}

static const struct kind *kind_named(const char *name)
{
    const struct kind *const *kind = kinds;
    while (strcmp((*kind)->declaration.name, name) != 0)
        kind++;
    return *kind;
}

#define ARGUMENT(of, name) argument_named(&(of)->declaration, arguments, name)

START_TEST(edge_list_holds_only_its_copy_and_one_sort)
{
    struct host_maker host;
    host_maker_init(&host);
    struct buffer from = random_buffer(&host, LK_I32, ENTRIES), to = random_buffer(&host, LK_I32, ENTRIES);
    union value arguments[MAX_ARGUMENTS] = {0}, properties[MAX_PROPERTIES];
    ARGUMENT(&graph_type, "vertices")->integer = SIDE;
    ARGUMENT(&graph_type, "from")->body = &from;
    ARGUMENT(&graph_type, "to")->body = &to;
    ARGUMENT(&graph_type, "undirected")->integer = true;
    ck_assert_int_eq(graph_type.create(&host.maker, arguments, &(struct graph){0}, properties), LK_OK);
    assert_peak(&host, "an undirected graph", 8 + 12);
    host_maker_destroy(&host);
}
END_TEST

static struct matrix random_matrix(struct host_maker *host, struct buffer *values)
{
    struct buffer rows = random_buffer(host, LK_I32, ENTRIES), columns = random_buffer(host, LK_I32, ENTRIES);
    union value arguments[MAX_ARGUMENTS] = {0}, properties[MAX_PROPERTIES];
    ARGUMENT(&matrix_type, "rows")->integer = ARGUMENT(&matrix_type, "cols")->integer = SIDE;
    ARGUMENT(&matrix_type, "row_indices")->body = &rows;
    ARGUMENT(&matrix_type, "columns")->body = &columns;
    ARGUMENT(&matrix_type, "values")->body = values;
    struct matrix matrix = {0};
    ck_assert_int_eq(matrix_type.create(&host->maker, arguments, &matrix, properties), LK_OK);
    return matrix;
}

static void plan_here(struct host_maker *host, const struct kind *kind, const union value *arguments)
{
    struct step step = {0};
    uint64_t tiles = 0;
    ck_assert_int_eq(kind->plan(&host->maker, arguments, step.params, &tiles), LK_OK);
}

START_TEST(matrix_and_its_plans_give_back_what_they_are_done_with)
{
    struct host_maker host;
    host_maker_init(&host);
    struct buffer values = random_buffer(&host, LK_F32, ENTRIES), x = random_buffer(&host, LK_F32, SIDE);
    struct matrix a = random_matrix(&host, &values);
    assert_peak(&host, "a matrix", 22);

    const struct kind *spmv = kind_named("spmv");
    union value arguments[MAX_ARGUMENTS] = {0};
    ARGUMENT(spmv, "a")->body = &a;
    ARGUMENT(spmv, "x")->body = ARGUMENT(spmv, "y")->body = &x;
    ARGUMENT(spmv, "transpose")->integer = LK_TRANSPOSE;
    plan_here(&host, spmv, arguments);
    assert_peak(&host, "a transposed spmv", 22);

    plan_here(&host, kind_named("set_values"), (union value[]){{.body = &a}, {.body = &values}});
    assert_peak(&host, "set_values", 25);
    host_maker_destroy(&host);
}
END_TEST

START_TEST(entries_go_to_remote_buffers_in_smaller_tiles)
{
    struct host_maker host;
    host_maker_init(&host);
    struct buffer given = random_buffer(&host, LK_F32, ENTRIES), out[3];
    struct matrix a = random_matrix(&host, &given);
    struct block remote[3];
    for (unsigned i = 0; i < 3; i++) {
        remote[i] = *host.maker.allocate(&host.maker, LK_DEVICE, given.block->bytes);
        remote[i].remote = true;
        out[i] = (struct buffer){&remote[i], LK_BYTES};
    }
    const struct kind *entries = kind_named("entries");
    union value arguments[] = {{.body = &a}, {.body = &out[0]}, {.body = &out[1]}, {.body = &out[2]}};
    struct values_params move = {0};
    uint64_t tiles = 0;
    ck_assert_int_eq(entries->plan(&host.maker, arguments, &move, &tiles), LK_OK);
    ck_assert_uint_le(move.tile * (sizeof(float) + 2 * sizeof(int32_t)), buffer_tile_bytes(out, NULL));
    for (uint32_t tile = 0; tile < tiles; tile++)
        entries->tile(&move, 0, tile);
    ck_assert(memcmp(remote[0].host, given.block->host, given.block->bytes) == 0);
    host_maker_destroy(&host);
}
END_TEST

START_TEST(effort_follows_the_sizes_and_only_conversions_have_any)
{
    enum { LARGE = 30000000 };
    struct matrix wide = {.packed = {.rows = 1, .cols = LARGE}}, full = {.packed.entries = LARGE};
    const struct kind *spmv = kind_named("spmv");
    union value arguments[MAX_ARGUMENTS] = {{.body = &full}, {.body = &full}};
    ck_assert_uint_ge(kind_named("set_values")->effort(arguments), LARGE);
    ck_assert_uint_ge(kind_named("permute")->effort(arguments), LARGE);
    ck_assert_uint_ge(kind_named("entries")->effort(arguments), LARGE);
    ck_assert(!kind_named("bfs")->effort && spmv->effort(arguments) == 0);
    ARGUMENT(spmv, "transpose")->integer = LK_TRANSPOSE;
    ck_assert_uint_ge(spmv->effort(arguments), LARGE);
    ARGUMENT(spmv, "a")->body = &wide;
    ck_assert_uint_ge(spmv->effort(arguments), LARGE);

    memset(arguments, 0, sizeof arguments);
    ARGUMENT(&matrix_type, "a")->body = &full;
    ck_assert_uint_ge(matrix_type.effort(arguments), LARGE);
    memset(arguments, 0, sizeof arguments);
    ARGUMENT(&matrix_type, "rows")->integer = LARGE;
    ck_assert_uint_ge(matrix_type.effort(arguments), LARGE);
    memset(arguments, 0, sizeof arguments);
    ARGUMENT(&graph_type, "graph")->body = &(struct graph){.vertices = LARGE};
    ck_assert_uint_ge(graph_type.effort(arguments), LARGE);
}
END_TEST

/* Served in turn by the pool's seven threads, it would come after all but six of them. */
static void assert_small_request_overtakes(bool plans)
{
    enum { CONVERSIONS = 27, THREADS_IN_POOL = 7, VERTICES = 1 << 20 };
    static const char graph[] = "['graph', {'vertices': %d, 'from': %ld, 'to': %ld}]";
    struct wire *small = wire_open(), *wires[CONVERSIONS];
    long none[CONVERSIONS], a[CONVERSIONS];
    for (unsigned i = 0; i < CONVERSIONS; i++) {
        wires[i] = wire_open();
        none[i] = wire_handle(wires[i], "create", "['buffer', {'length': 0}]");
        a[i] = plans ? wire_handle(wires[i], "open", "['a']") : 0;
    }
    for (unsigned i = 0; i < CONVERSIONS; i++) {
        if (plans)
            wire_ask(wires[i], "plan", "[[{'kind': 'set_values', 'args': {'a': %ld, 'values': %ld}}]]", a[i],
                     none[i]);
        else
            wire_ask(wires[i], "create", graph, VERTICES, none[i], none[i]);
    }
    wire_call(small, "version", "[]");
    wire_call(small, "create", "['buffer', {'place': 'shared', 'length': 64}]");
    unsigned answered = 0;
    for (unsigned i = 0; i < CONVERSIONS; i++)
        answered += wire_has_news(wires[i]);
    ck_assert_uint_le(answered, CONVERSIONS - THREADS_IN_POOL);
    for (unsigned i = 0; i < CONVERSIONS; i++) {
        wire_result(wires[i]);
        wire_close(wires[i]);
    }
    wire_close(small);
}

CLIENT_TEST(small_request_overtakes_large_graphs_of_no_arcs, "")
{
    assert_small_request_overtakes(false);
    await_empty(client);
}

CLIENT_TEST(small_request_overtakes_plans_that_convert, "")
{
    enum { ROWS = 1 << 23 };
    struct wire *wire = wire_open();
    long none = wire_handle(wire, "create", "['buffer', {'length': 0}]");
    long a = wire_handle(wire, "create", "['matrix', {'rows': %d, 'cols': 0, 'values': %ld}]", ROWS, none);
    wire_call(wire, "keep", "[%ld, 'a']", a);
    assert_small_request_overtakes(true);
    wire_call(wire, "drop", "['a']");
    wire_close(wire);
    await_empty(client);
}

SUITE(conversion)
{
    suite_add(edge_list_holds_only_its_copy_and_one_sort, ONCE);
    suite_add(matrix_and_its_plans_give_back_what_they_are_done_with, ONCE);
    suite_add(entries_go_to_remote_buffers_in_smaller_tiles, ONCE);
    suite_add(effort_follows_the_sizes_and_only_conversions_have_any, ONCE);
    suite_add(small_request_overtakes_large_graphs_of_no_arcs, ONCE);
    suite_add(small_request_overtakes_plans_that_convert, ONCE);
}
