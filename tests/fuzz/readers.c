/* Gives a file to lkctl's readers, and requires that what they make of it is as their headers promise. */
#include "client/formats/grid.h"
#include "client/formats/tsp.h"
#include "protocol/element.h"
#include "tests/fuzz/files.h"

/* The cities of a tour. */
enum { CITIES = 5 };

static bool refuse(const struct format_error *error)
{
    require(*error->text);
    return false;
}

/* So that a sanitizer sees an array that is too short. */
static void touch(const void *bytes, size_t size)
{
    if (size)
        (void)((const volatile char *)bytes)[size - 1];
}

static void check_rows(int64_t rows, int64_t cols, const int64_t *offsets, const int32_t *columns,
                       bool rising)
{
    require(rows >= 0 && cols >= 0 && offsets[0] == 0);
    for (int64_t row = 0; row < rows; row++) {
        require(offsets[row] <= offsets[row + 1]);
        for (int64_t i = offsets[row]; i < offsets[row + 1]; i++) {
            require(columns[i] >= 0 && columns[i] < cols);
            require(!rising || i == offsets[row] || columns[i - 1] < columns[i]);
        }
    }
}

static bool read_matrix(const char *file)
{
    struct format_error error = {""};
    struct sparse matrix;
    if (!sparse_load(file, &matrix, &error))
        return refuse(&error);
    check_rows(matrix.rows, matrix.cols, matrix.offsets, matrix.columns, true);
    touch(matrix.values, matrix.offsets[matrix.rows] * sizeof(double) << matrix.is_complex);
    sparse_free(&matrix);
    return true;
}

static bool read_graph(const char *file)
{
    struct format_error error = {""};
    struct digraph graph;
    if (!graph_load(file, &graph, &error))
        return refuse(&error);
    check_rows(graph.vertices, graph.vertices, graph.offsets, graph.targets, false);
    for (int64_t v = 1; graph.ids && v < graph.vertices; v++)
        require(graph.signed_ids ? (int64_t)graph.ids[v - 1] < (int64_t)graph.ids[v]
                                 : graph.ids[v - 1] < graph.ids[v]);
    graph_free(&graph);
    return true;
}

static bool read_grid(const char *file, const struct grid_request *request)
{
    struct format_error error = {""};
    struct grid grid;
    if (!grid_load_as(file, request, &grid, &error))
        return refuse(&error);
    size_t points = shape_length(&grid.shape);
    require(points == grid.array.length && element_size(grid.element));
    touch(grid.array.values, points * sizeof(double) << grid.array.is_complex);
    array_free(&grid.array);
    return true;
}

bool try_data(struct span input, const char *file)
{
    static const struct column columns[] = {{"x", " x rx "}, {"v", " v vx "}, {"mass", " mass m "}, {0}};
    static const struct grid_request requests[] = {
        {.element = LK_F64},
        {.element = LK_F64, .columns = columns},
        {.element = LK_F64, .vector = true},
        {.element = LK_I32, .vector = true, .may_be_empty = true},
        {.element = LK_U64},
        {.element = LK_BYTES},
        {.element = LK_BYTES, .vector = true, .may_round = true},
    };
    file_put(file, input);
    bool taken = read_matrix(file);
    taken |= read_graph(file);
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++)
        taken |= read_grid(file, &requests[i]);
    return taken;
}

bool try_tsp(struct span input, const char *file)
{
    struct format_error error = {""};
    struct tsp tsp;
    file_put(file, input);
    if (!tsp_load(file, &tsp, &error))
        return refuse(&error);
    require(tsp.cities > 0);
    for (size_t city = 0; city < (size_t)tsp.cities; city++)
        require(tsp.distances[city * tsp.cities + city] == 0);
    touch(tsp.points, tsp.points ? 2 * tsp.cities * sizeof(double) : 0);
    tsp_free(&tsp);
    return true;
}

bool try_tour(struct span input, const char *file)
{
    struct format_error error = {""};
    int32_t *tour = NULL;
    file_put(file, input);
    if (!tour_load(file, CITIES, &tour, &error))
        return refuse(&error);
    bool seen[CITIES] = {0};
    for (int i = 0; i < CITIES; i++) {
        require(tour[i] >= 0 && tour[i] < CITIES && !seen[tour[i]]);
        seen[tour[i]] = true;
    }
    free(tour);
    return true;
}
