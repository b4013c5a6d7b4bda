#include "tests/client/formats/expect.h"

static void expect_laplacian(const char *source, int nx, int ny, int nz, double diagonal)
{
    int n = nx * ny * nz;
    double *dense = calloc((size_t)n * (size_t)n, sizeof *dense);
    ck_assert_ptr_nonnull(dense);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            int distance =
                abs(i % nx - j % nx) + abs(i / nx % ny - j / nx % ny) + abs(i / nx / ny - j / nx / ny);
            dense[i * n + j] = distance == 0 ? diagonal : distance == 1 ? -1 : 0;
        }
    }
    expect_matrix(source, n, n, dense);
    free(dense);
}

START_TEST(grids_are_laplacians)
{
    expect_laplacian("grid:4x3", 4, 3, 1, 4);
    expect_laplacian("grid:1x5", 1, 5, 1, 4);
    expect_laplacian("grid:2x3x4", 2, 3, 4, 6);
}
END_TEST

START_TEST(random_matrices_have_sixteen_columns_a_row_or_all)
{
    struct sparse small = must_load_sparse("random:5"), large = must_load_sparse("random:1000");
    ck_assert_int_eq(small.offsets[5], 25);
    double mean_column = 0;
    for (int row = 0; row <= 1000; row++)
        ck_assert_int_eq(large.offsets[row], 16 * row);
    for (int i = 0; i < 16000; i++)
        mean_column += large.columns[i] / 16000.0;
    ck_assert_double_eq_tol(mean_column, 499.5, 10);
    sparse_free(&small);
    sparse_free(&large);
}
END_TEST

START_TEST(kronecker_graphs_are_undirected_with_the_hub_of_graph500)
{
    enum { SIDE = 1 << 8 };
    static double dense[SIDE][SIDE];
    struct sparse graph = must_load_sparse("kronecker:8");
    ck_assert_int_eq(graph.rows, SIDE);
    double total = 0, hub = 0;
    for (int row = 0; row < SIDE; row++) {
        double degree = 0;
        for (int64_t i = graph.offsets[row]; i < graph.offsets[row + 1]; i++)
            degree += dense[row][graph.columns[i]] = graph.values[i];
        total += degree;
        hub = fmax(hub, degree);
    }
    sparse_free(&graph);
    int asymmetric = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        asymmetric += dense[i / SIDE][i % SIDE] != dense[i % SIDE][i / SIDE];
    ck_assert_int_eq(asymmetric, 0);
    ck_assert_double_eq(total, 2 * 16 * SIDE);
    /* An end of an edge picks the hub's half with the chance 0.57 + 0.19 at each level. */
    ck_assert_double_eq_tol(hub / total, pow(0.76, 8), 0.015);
}
END_TEST

START_TEST(random_vectors_repeat_and_span_minus_one_to_one)
{
    struct array first = must_load_array("random:1000");
    expect_array("random:1000", first.values, 1000);
    double least = 0, greatest = 0;
    for (size_t i = 0; i < first.length; i++) {
        least = fmin(least, first.values[i]);
        greatest = fmax(greatest, first.values[i]);
    }
    ck_assert_double_eq_tol(least, -0.99, 0.01);
    ck_assert_double_eq_tol(greatest, 0.99, 0.01);
    array_free(&first);
}
END_TEST

START_TEST(malformed_or_oversized_requests_are_refused)
{
    static const char *const cases[][2] = {
        {"grid:64", "grid:64: expected grid:NXxNY or grid:NXxNYxNZ"},
        {"grid:4x", "expected grid:"},
        {"grid:0x4", "expected grid:"},
        {"grid:2x2x2x2", "expected grid:"},
        {"grid:65536x32768", "at most 2147483647 points"},
        {"grid:2147483647x2147483647x2147483647", "at most 2147483647 points"},
        {"kronecker:31", "expected kronecker:SCALE, with numbers in 1..30"},
        {"random:-1", "expected random:N"},
        {"random:1e3", "expected random:N"},
        {"random:99999999999999999999", "expected random:N"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_matrix_refused(cases[i][0], cases[i][1]);
    expect_array_refused("grid:4x4", "for a vector, use random:N");
}
END_TEST

START_TEST(fem_couples_nodes_that_touch_in_blocks_of_three)
{
    struct sparse fem = must_load_sparse("fem:4x3x2");
    ck_assert_int_eq(fem.rows, 72);
    /* Along an axis of n nodes, 3n - 2 pairs touch. */
    ck_assert_int_eq(fem.offsets[72], 9 * 10 * 7 * 4);
    for (int row = 0; row < 72; row++) {
        for (int64_t k = fem.offsets[row]; k < fem.offsets[row + 1]; k++) {
            int i = row / 3, j = fem.columns[k] / 3;
            ck_assert(abs(i % 4 - j % 4) <= 1 && abs(i / 4 % 3 - j / 4 % 3) <= 1);
        }
    }
    sparse_free(&fem);
}
END_TEST

START_TEST(roads_keep_seven_edges_in_ten_both_ways)
{
    struct digraph road = must_load_graph("road:100x50");
    for (int from = 0; from < 5000; from++) {
        for (int64_t i = road.offsets[from]; i < road.offsets[from + 1]; i++) {
            int to = road.targets[i], back = 0;
            for (int64_t j = road.offsets[to]; j < road.offsets[to + 1]; j++)
                back += road.targets[j] == from;
            if (back != 1 || abs(from % 100 - to % 100) + abs(from / 100 - to / 100) != 1)
                ck_abort_msg("%d to %d is no edge of the grid", from, to);
        }
    }
    ck_assert_double_eq_tol(road.offsets[5000] / (2.0 * (99 * 50 + 100 * 49)), 0.7, 0.02);
    graph_free(&road);
}
END_TEST

START_TEST(a_generated_graph_has_the_pattern_of_the_matrix)
{
    struct sparse matrix = must_load_sparse("kronecker:10");
    struct digraph graph = must_load_graph("kronecker:10");
    ck_assert_mem_eq(graph.offsets, matrix.offsets, 1025 * sizeof(int64_t));
    ck_assert_mem_eq(graph.targets, matrix.columns, matrix.offsets[1024] * sizeof(int32_t));
    sparse_free(&matrix);
    graph_free(&graph);
    expect_arcs("dense:2x2", "0:0,1 1:0,1");
    expect_graph_refused("dense:2x3", "square");
}
END_TEST

SUITE(generate)
{
    suite_add(grids_are_laplacians, ONCE);
    suite_add(random_matrices_have_sixteen_columns_a_row_or_all, ONCE);
    suite_add(kronecker_graphs_are_undirected_with_the_hub_of_graph500, ONCE);
    suite_add(random_vectors_repeat_and_span_minus_one_to_one, ONCE);
    suite_add(malformed_or_oversized_requests_are_refused, ONCE);
    suite_add(fem_couples_nodes_that_touch_in_blocks_of_three, ONCE);
    suite_add(roads_keep_seven_edges_in_ten_both_ways, ONCE);
    suite_add(a_generated_graph_has_the_pattern_of_the_matrix, ONCE);
}
