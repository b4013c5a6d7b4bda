#include <stdio.h>
#include <unistd.h>

#include "tests/client/formats/expect.h"

static void expect_count(char *const *cells, int cell, int64_t found)
{
    ck_assert_msg(found == strtoll(cells[cell], NULL, 10), "%s: %lld, not %s", cells[0], (long long)found,
                  cells[cell]);
}

static void check_matrix(char *const *cells)
{
    enum { ROWS = 1, COLS, NNZ, SUM, SCALE = 6, SUM_IMAGINARY };
    struct sparse matrix = must_load_sparse(test_data(cells[0]));
    expect_count(cells, ROWS, matrix.rows);
    expect_count(cells, COLS, matrix.cols);
    expect_count(cells, NNZ, matrix.offsets[matrix.rows]);
    double sums[2] = {0}, tolerance = 1e-12 * (1 + strtod(cells[SCALE], NULL));
    for (int64_t i = 0, width = 1 + matrix.is_complex; i < matrix.offsets[matrix.rows] * width; i++)
        sums[i % width] += matrix.values[i] * (1 + matrix.columns[i / width] % 7 / 8.0);
    ck_assert_double_eq_tol(sums[0], strtod(cells[SUM], NULL), tolerance);
    ck_assert_double_eq_tol(sums[1], strtod(cells[SUM_IMAGINARY], NULL), tolerance);
    sparse_free(&matrix);
}

START_TEST(matrices_have_their_shapes_and_sums)
{
    ck_assert_int_gt(for_each_row("matrices.tsv", check_matrix), 0);
}
END_TEST

static void check_graph(char *const *cells)
{
    enum { VERTICES = 7, MIN_ID, MAX_ID, ARCS, LOOPS };
    struct digraph graph = must_load_graph(test_data(cells[0]));
    int64_t last = graph.vertices - 1, arcs = 0, loops = 0;
    expect_count(cells, VERTICES, graph.vertices);
    expect_count(cells, MIN_ID, graph.ids ? (int64_t)graph.ids[0] : graph.first_id);
    expect_count(cells, MAX_ID, graph.ids ? (int64_t)graph.ids[last] : graph.first_id + last);
    /* The table counts an arc that repeats once. */
    int64_t *reached_from = calloc((size_t)graph.vertices, sizeof *reached_from);
    ck_assert_ptr_nonnull(reached_from);
    for (int64_t from = 0; from <= last; from++) {
        for (int64_t i = graph.offsets[from]; i < graph.offsets[from + 1]; i++) {
            bool fresh = reached_from[graph.targets[i]] != from + 1;
            reached_from[graph.targets[i]] = from + 1;
            arcs += fresh;
            loops += fresh && graph.targets[i] == from;
        }
    }
    expect_count(cells, ARCS, arcs);
    expect_count(cells, LOOPS, loops);
    free(reached_from);
    graph_free(&graph);
}

START_TEST(graphs_have_their_vertices_and_arcs)
{
    ck_assert_int_gt(for_each_row("graphs.tsv", check_graph), 0);
}
END_TEST

static int optimal_tours;

static void check_tours(char *const *cells)
{
    enum { CITIES = 1, OPTIMUM = 3, IDENTITY };
    struct tsp tsp = must_load_tsp(test_data(cells[0]));
    expect_count(cells, CITIES, tsp.cities);
    expect_count(cells, IDENTITY, tour_length(&tsp, NULL));
    char path[100];
    snprintf(path, sizeof path, "%.*s.opt.tour", (int)strcspn(cells[0], "."), cells[0]);
    if (access(test_data(path), F_OK) == 0) {
        int32_t *tour = must_load_tour(test_data(path), tsp.cities);
        expect_count(cells, OPTIMUM, tour_length(&tsp, tour));
        free(tour);
        optimal_tours++;
    }
    tsp_free(&tsp);
}

START_TEST(tours_have_their_published_lengths)
{
    ck_assert_int_gt(for_each_row("tsp.tsv", check_tours), 0);
    ck_assert_int_gt(optimal_tours, 0);
}
END_TEST

START_TEST(small_cases_that_broke_other_readers_are_read_right)
{
    expect_matrix(test_data("small/symmetric-diagonal.mtx"), 2, 2, (double[]){4, 8, 8, 16});
    expect_matrix(test_data("small/skew-array.mtx"), 3, 3, (double[]){0, -8, -16, 8, 0, -24, 16, 24, 0});
    expect_matrix(test_data("small/empty-rows.mtx"), 6, 3, (double[18]){[5] = 4, [12] = 7});
    expect_matrix(test_data("small/no-entries.mtx"), 3, 2, (double[6]){0});
    expect_matrix_refused(test_data("small/count-overflows.mtx"),
                          ":4: the file ends after 2 of the 4294967298");
    expect_arcs(test_data("small/isolated-vertex.graph"), "1:3 2: 3:1,4 4:3");
    expect_arcs(test_data("small/isolated-source.mtx"), "1:2 2:1 3:");
    struct sparse large = must_load_sparse(test_data("small/large-and-empty.mtx"));
    ck_assert(large.offsets[65536] == 1 && large.offsets[65537] == 2 && large.columns[1] == 65536);
    sparse_free(&large);
}
END_TEST

SUITE(public_files)
{
    suite_add(matrices_have_their_shapes_and_sums, NEEDS_DATA);
    suite_add(graphs_have_their_vertices_and_arcs, NEEDS_DATA);
    suite_add(tours_have_their_published_lengths, NEEDS_DATA);
    suite_add(small_cases_that_broke_other_readers_are_read_right, NEEDS_DATA);
}
