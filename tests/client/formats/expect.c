#include <stdio.h>

#include "tests/client/formats/expect.h"

struct sparse must_load_sparse(const char *source)
{
    struct sparse matrix;
    struct format_error error = {""};
    ck_assert_msg(sparse_load(source, &matrix, &error), "%s", error.text);
    for (int64_t row = 0; row < matrix.rows; row++)
        for (int64_t i = matrix.offsets[row], last = -1; i < matrix.offsets[row + 1];
             last = matrix.columns[i++])
            if (matrix.columns[i] <= last || matrix.columns[i] >= matrix.cols)
                ck_abort_msg("%s: column %d is out of place in row %ld", source, matrix.columns[i],
                             (long)row);
    return matrix;
}

struct array must_load_array(const char *source)
{
    struct array array;
    struct format_error error = {""};
    ck_assert_msg(array_load(source, &array, &error), "%s", error.text);
    return array;
}

void expect_matrix(const char *source, int64_t rows, int64_t cols, const double *dense)
{
    struct sparse matrix = must_load_sparse(source);
    ck_assert_int_eq(matrix.rows, rows);
    ck_assert_int_eq(matrix.cols, cols);
    for (int64_t row = 0; row < rows; row++) {
        int64_t next = matrix.offsets[row];
        for (int64_t column = 0; column < cols; column++) {
            bool stored = next < matrix.offsets[row + 1] && matrix.columns[next] == column;
            for (int part = 0, width = 1 + matrix.is_complex; part < width; part++)
                ck_assert_double_eq(stored ? matrix.values[next * width + part] : 0,
                                    dense[(row * cols + column) * width + part]);
            next += stored;
        }
    }
    sparse_free(&matrix);
}

void expect_array(const char *source, const double *values, size_t length)
{
    struct array array = must_load_array(source);
    ck_assert_uint_eq(array.length * (1 + array.is_complex), length);
    ck_assert_mem_eq(array.values, values, length * sizeof *values);
    array_free(&array);
}

struct grid must_load_grid(const char *source)
{
    struct grid grid;
    struct format_error error = {""};
    ck_assert_msg(grid_load(source, &grid, &error), "%s", error.text);
    return grid;
}

void expect_grid(const char *source, const char *shape, const double *values, double tolerance)
{
    struct grid grid = must_load_grid(source);
    struct shape_text found = shape_text(&grid.shape);
    ck_assert_str_eq(found.text, shape);
    for (size_t i = 0; i < shape_length(&grid.shape); i++)
        ck_assert_msg(fabs(grid.array.values[i] - values[i]) <= tolerance,
                      "%s: value %zu is %.17g, not %.17g", source, i, grid.array.values[i], values[i]);
    array_free(&grid.array);
}

void expect_matrix_refused(const char *source, const char *message)
{
    struct sparse matrix;
    struct format_error error = {""};
    ck_assert_msg(!sparse_load(source, &matrix, &error), "accepted, instead of: %s", message);
    assert_contains(error.text, message);
}

void expect_array_refused(const char *source, const char *message)
{
    struct array array;
    struct format_error error = {""};
    ck_assert_msg(!array_load(source, &array, &error), "accepted, instead of: %s", message);
    assert_contains(error.text, message);
}

struct digraph must_load_graph(const char *source)
{
    struct digraph graph;
    struct format_error error = {""};
    ck_assert_msg(graph_load(source, &graph, &error), "%s", error.text);
    return graph;
}

static void print_id(FILE *text, const char *before, const struct digraph *graph, int64_t vertex)
{
    if (graph->ids && !graph->signed_ids)
        fprintf(text, "%s%llu", before, (unsigned long long)graph->ids[vertex]);
    else
        fprintf(text, "%s%lld", before,
                graph->ids ? (long long)graph->ids[vertex] : graph->first_id + vertex);
}

void print_arcs(FILE *text, const struct digraph *graph)
{
    for (int64_t vertex = 0; vertex < graph->vertices; vertex++) {
        print_id(text, vertex ? " " : "", graph, vertex);
        fputc(':', text);
        for (int64_t i = graph->offsets[vertex]; i < graph->offsets[vertex + 1]; i++)
            print_id(text, i > graph->offsets[vertex] ? "," : "", graph, graph->targets[i]);
    }
}

void expect_arcs(const char *source, const char *lists)
{
    struct digraph graph = must_load_graph(source);
    char found[1000] = "";
    FILE *text = fmemopen(found, sizeof found, "w");
    print_arcs(text, &graph);
    fclose(text);
    graph_free(&graph);
    ck_assert_str_eq(found, lists);
}

void expect_graph_refused(const char *source, const char *message)
{
    struct digraph graph;
    struct format_error error = {""};
    ck_assert_msg(!graph_load(source, &graph, &error), "accepted, instead of: %s", message);
    assert_contains(error.text, message);
}

struct tsp must_load_tsp(const char *source)
{
    struct tsp tsp;
    struct format_error error = {""};
    ck_assert_msg(tsp_load(source, &tsp, &error), "%s", error.text);
    return tsp;
}

int32_t *must_load_tour(const char *source, int32_t cities)
{
    int32_t *tour = NULL;
    struct format_error error = {""};
    ck_assert_msg(tour_load(source, cities, &tour, &error), "%s", error.text);
    return tour;
}

int64_t tour_length(const struct tsp *tsp, const int32_t *tour)
{
    int64_t length = 0;
    for (int32_t i = 0; i < tsp->cities; i++) {
        int32_t next = (i + 1) % tsp->cities;
        length += tsp->distances[tour ? tour[i] * tsp->cities + tour[next] : i * tsp->cities + next];
    }
    return length;
}

void expect_refusals(void (*expect_refused)(const char *, const char *), const char *path,
                     const struct refusal *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        file_write_text(path, cases[i].content);
        expect_refused(path, cases[i].message);
    }
}

int for_each_row(const char *table, void (*check)(char *const *cells))
{
    enum { MAX_CELLS = 16 };
    char *text = file_read(test_data(table), NULL), *rest = text;
    strsep(&rest, "\n");
    int rows = 0;
    for (char *line; (line = strsep(&rest, "\n")) && *line; rows++) {
        char *cells[MAX_CELLS];
        for (int i = 0; i < MAX_CELLS; i++)
            cells[i] = strsep(&line, "\t");
        check(cells);
    }
    free(text);
    return rows;
}
