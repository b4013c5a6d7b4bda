#include "client/formats/generate.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/entries.h"
#include "client/formats/mix.h"
#include "protocol/genetics.h"

enum { MAX_AXES = 3, RANDOM_ROW_LENGTH = 16, EDGE_FACTOR = 16, MAX_SCALE = 30, BLOCK = 3 };
enum { MATRIX_SEED = 1, VECTOR_SEED = 2 };
enum { MAP_SIDE = 1000000 };

#define ROAD_CHANCE 0.7

/* The numbers after the colon. */
struct request {
    const char *source;
    int64_t sizes[MAX_AXES];
    int count;
    bool for_graph; /* then the values may be left out */
    struct format_error *error;
};

/* SplitMix64. */
static uint64_t random_bits(uint64_t *state)
{
    return mix(*state += UINT64_C(0x9E3779B97F4A7C15));
}

/* In [0, 1). */
static double random_fraction(uint64_t *state)
{
    return (double)(random_bits(state) >> 11) * 0x1p-53;
}

/* In [-1, 1). */
static double random_value(uint64_t *state)
{
    return 2 * random_fraction(state) - 1;
}

static int32_t random_below(uint64_t *state, int64_t bound)
{
    return (int32_t)(random_fraction(state) * (double)bound);
}

/* Rows are filled in order, and the end of the current one moves on with each entry. */
static void put(struct sparse *matrix, int64_t row, int64_t column, double value)
{
    int64_t place = matrix->offsets[row + 1]++;
    matrix->columns[place] = (int32_t)column;
    matrix->values[place] = value;
}

static bool allocate(const struct request *request, struct sparse *matrix, int64_t rows, int64_t cols,
                     int64_t row_length)
{
    return csr_allocate(matrix, rows, cols, (size_t)(rows * row_length), REAL, request->source,
                        request->error);
}

/* A square matrix with `rows_a_point` rows for each point of the grid. */
static bool allocate_grid(const struct request *request, struct sparse *matrix, int rows_a_point,
                          int row_length)
{
    int64_t rows = rows_a_point;
    for (int axis = 0; axis < request->count; axis++) {
        if (request->sizes[axis] > CSR_MAX_SIDE / rows)
            return FAIL(request->error, request->source, "a grid has at most %d points",
                        CSR_MAX_SIDE / rows_a_point);
        rows *= request->sizes[axis];
    }
    return allocate(request, matrix, rows, rows, row_length);
}

static bool grid_matrix(const struct request *request, struct sparse *matrix)
{
    int axes = request->count;
    if (!allocate_grid(request, matrix, 1, 2 * axes + 1))
        return false;
    int64_t strides[MAX_AXES] = {1, request->sizes[0], request->sizes[0] * request->sizes[1]};
    int64_t rows = matrix->rows;
    int64_t point[MAX_AXES] = {0};
    for (int64_t row = 0; row < rows; row++) {
        matrix->offsets[row + 1] = matrix->offsets[row];
        for (int axis = axes; axis-- > 0;)
            if (point[axis] > 0)
                put(matrix, row, row - strides[axis], -1);
        put(matrix, row, row, 2 * axes);
        for (int axis = 0; axis < axes; axis++)
            if (point[axis] + 1 < request->sizes[axis])
                put(matrix, row, row + strides[axis], -1);
        for (int axis = 0; axis < axes && ++point[axis] == request->sizes[axis]; axis++)
            point[axis] = 0;
    }
    return true;
}

static bool fem_matrix(const struct request *request, struct sparse *matrix)
{
    if (!allocate_grid(request, matrix, BLOCK, 27 * BLOCK))
        return false;
    int64_t nx = request->sizes[0], ny = request->sizes[1], nz = request->sizes[2];
    uint64_t state = MATRIX_SEED;
    for (int64_t row = 0; row < matrix->rows; row++) {
        matrix->offsets[row + 1] = matrix->offsets[row];
        int64_t node = row / BLOCK, x = node % nx, y = node / nx % ny, z = node / nx / ny;
        for (int64_t k = z - (z > 0); k <= z + (z + 1 < nz); k++)
            for (int64_t j = y - (y > 0); j <= y + (y + 1 < ny); j++)
                for (int64_t i = BLOCK * (x - (x > 0)); i < BLOCK * (x + 1 + (x + 1 < nx)); i++)
                    put(matrix, row, BLOCK * nx * (k * ny + j) + i, random_value(&state));
    }
    return true;
}

/* Of the edge from a point to the next along the axis. Both its ends must get the same answer. */
static bool road_exists(int64_t point, int axis)
{
    uint64_t state = mix(MATRIX_SEED + (uint64_t)(2 * point + axis));
    return random_fraction(&state) < ROAD_CHANCE;
}

static bool road_matrix(const struct request *request, struct sparse *matrix)
{
    if (!allocate_grid(request, matrix, 1, 4))
        return false;
    int64_t nx = request->sizes[0];
    for (int64_t row = 0; row < matrix->rows; row++) {
        matrix->offsets[row + 1] = matrix->offsets[row];
        if (row >= nx && road_exists(row - nx, 1))
            put(matrix, row, row - nx, 1);
        if (row % nx > 0 && road_exists(row - 1, 0))
            put(matrix, row, row - 1, 1);
        if (row % nx + 1 < nx && road_exists(row, 0))
            put(matrix, row, row + 1, 1);
        if (row + nx < matrix->rows && road_exists(row, 1))
            put(matrix, row, row + nx, 1);
    }
    return true;
}

static bool dense_matrix(const struct request *request, struct sparse *matrix)
{
    int64_t rows = request->sizes[0], cols = request->sizes[1];
    if (!allocate(request, matrix, rows, cols, cols))
        return false;
    uint64_t state = MATRIX_SEED;
    for (int64_t row = 0; row < rows; row++) {
        matrix->offsets[row + 1] = matrix->offsets[row];
        for (int64_t column = 0; column < cols; column++)
            put(matrix, row, column, random_value(&state));
    }
    return true;
}

/* Draws `length` different columns, in rising order. */
static void draw_columns(uint64_t *state, int32_t *columns, int length, int64_t cols)
{
    for (int drawn = 0; drawn < length; drawn++) {
        /* Counts among the columns still free, stepping over those that are taken. */
        int32_t column = random_below(state, cols - drawn);
        int place = 0;
        for (; place < drawn && columns[place] <= column; place++)
            column++;
        memmove(columns + place + 1, columns + place, (size_t)(drawn - place) * sizeof *columns);
        columns[place] = column;
    }
}

static bool random_matrix(const struct request *request, struct sparse *matrix)
{
    int64_t rows = request->sizes[0];
    int length = rows < RANDOM_ROW_LENGTH ? (int)rows : RANDOM_ROW_LENGTH;
    if (!allocate(request, matrix, rows, rows, length))
        return false;
    uint64_t state = MATRIX_SEED;
    for (int64_t row = 0; row < rows; row++) {
        matrix->offsets[row + 1] = (row + 1) * length;
        draw_columns(&state, matrix->columns + row * length, length, rows);
    }
    for (int64_t i = 0; i < rows * length; i++)
        matrix->values[i] = random_value(&state);
    return true;
}

static double one(uint64_t *state)
{
    (void)state;
    return 1;
}

static bool fill_array(const struct request *request, size_t length, double (*value)(uint64_t *state),
                       struct array *array)
{
    if (!memory_suffices((double)length * sizeof(double), request->source, request->error))
        return false;
    *array = (struct array){.length = length, .values = malloc(length * sizeof(double))};
    uint64_t state = VECTOR_SEED;
    for (size_t i = 0; array->values && i < length; i++)
        array->values[i] = value(&state);
    return array->values || FAIL(request->error, request->source, "out of memory");
}

static bool random_array(const struct request *request, struct array *array)
{
    return fill_array(request, (size_t)request->sizes[0], random_value, array);
}

/* Any type of key but f32 holds these. */
static double random_key(uint64_t *state)
{
    return (double)(random_bits(state) >> 33);
}

static bool keys_array(const struct request *request, struct array *array)
{
    return fill_array(request, (size_t)request->sizes[0], random_key, array);
}

static void draw_in_ball(uint64_t *state, double point[3])
{
    do {
        for (int axis = 0; axis < 3; axis++)
            point[axis] = random_value(state);
    } while (point[0] * point[0] + point[1] * point[1] + point[2] * point[2] >= 1);
}

/* With a mass and a G of 1, the kinetic energy is 3/10 and the potential -3/5: the virial theorem's balance.
 */
static bool bodies_grid(const struct request *request, struct grid *grid)
{
    size_t count = (size_t)request->sizes[0];
    grid->shape = (struct shape){2, .sides = {count, LK_BODY_LENGTH}};
    if (!fill_array(request, count * LK_BODY_LENGTH, one, &grid->array))
        return false;
    uint64_t state = VECTOR_SEED;
    for (size_t i = 0; i < count; i++) {
        double *body = grid->array.values + i * LK_BODY_LENGTH;
        draw_in_ball(&state, body);
        draw_in_ball(&state, body + 3);
        body[6] = 1 / (double)count;
    }
    return true;
}

static double random_coordinate(uint64_t *state)
{
    return random_below(state, MAP_SIDE);
}

/* The bits from which on random_fraction() gives at least `fraction`, which is a half or more. */
static uint64_t bits_from(double fraction)
{
    return (uint64_t)(fraction * 0x1p64);
}

/* Graph500: each level picks a quadrant with the chances 0.57, 0.19, 0.19 and 0.05. */
static void draw_edge(uint64_t *state, int64_t scale, struct entries *entries)
{
    /* Each gathers one comparison a level, which needs no branch. */
    uint32_t past_first = 0, past_second = 0, past_third = 0;
    for (int64_t level = 0; level < scale; level++) {
        uint64_t bits = random_bits(state);
        past_first = 2 * past_first + (bits >= bits_from(0.57));
        past_second = 2 * past_second + (bits >= bits_from(0.76));
        past_third = 2 * past_third + (bits >= bits_from(0.95));
    }
    entries_put(entries, past_second, past_first ^ past_second ^ past_third, NULL);
}

static void draw_edges(struct entries *entries, int64_t scale, int32_t *labels)
{
    /* Shuffled labels keep the hubs from all having low numbers. */
    uint64_t state = MATRIX_SEED;
    for (int32_t vertex = 0; vertex < entries->rows; vertex++) {
        int32_t other = random_below(&state, vertex + 1);
        labels[vertex] = labels[other];
        labels[other] = vertex;
    }
    while (entries->count < entries->capacity)
        draw_edge(&state, scale, entries);
    for (size_t i = 0; i < entries->count; i++) {
        entries->row[i] = labels[entries->row[i]];
        entries->column[i] = labels[entries->column[i]];
    }
}

/* A loop is its own mirror, and so was counted once where it adds 2. */
static void double_diagonal(struct sparse *matrix)
{
    for (int64_t row = 0; row < matrix->rows; row++)
        for (int64_t i = matrix->offsets[row]; i < matrix->offsets[row + 1] && matrix->columns[i] <= row; i++)
            if (matrix->columns[i] == row)
                matrix->values[i] *= 2;
}

static bool kronecker_matrix(const struct request *request, struct sparse *matrix)
{
    const char *name = request->source;
    struct format_error *error = request->error;
    int64_t scale = request->sizes[0], rows = INT64_C(1) << scale, edges = rows * EDGE_FACTOR;
    if (!memory_suffices(2.0 * (double)edges * (sizeof(int32_t) + sizeof(double)), name, error))
        return false;
    struct entries entries = {.rows = rows, .cols = rows, .symmetry = SYMMETRIC};
    int32_t *labels = calloc((size_t)rows, sizeof *labels);
    bool done =
        labels ? entries_reserve(&entries, (size_t)edges, name, error) : FAIL(error, name, "out of memory");
    if (done)
        draw_edges(&entries, scale, labels);
    free(labels);
    if (!done) {
        entries_free(&entries);
        return false;
    }
    if (request->for_graph)
        return entries_group(&entries, matrix, name, error) && csr_tidy(matrix, name, error);
    if (!entries_to_sparse(&entries, matrix, name, error))
        return false;
    double_diagonal(matrix);
    return true;
}

static const struct generator {
    const char *prefix, *form;
    int min_count, max_count;
    int64_t max_size;
    const char *makes; /* NULL for a matrix */
    bool (*sparse)(const struct request *request, struct sparse *matrix);
    bool (*array)(const struct request *request, struct array *array);
    double (*grid_value)(uint64_t *state);                          /* for a grid of any shape */
    bool (*grid)(const struct request *request, struct grid *grid); /* for one with a shape of its own */
    bool has_cities;
} generators[] = {
    {"bodies:", "bodies:N", 1, 1, LK_MAX_BODIES, .makes = "a table of bodies", .grid = bodies_grid},
    {"cities:", "cities:N", 1, 1, GA_MOST_CITIES, .makes = "cities for a tour", .has_cities = true},
    {"dense:", "dense:ROWSxCOLS", 2, 2, CSR_MAX_SIDE, .sparse = dense_matrix, .grid_value = random_value},
    {"fem:", "fem:NXxNYxNZ", MAX_AXES, MAX_AXES, CSR_MAX_SIDE, .sparse = fem_matrix},
    {"grid:", "grid:NXxNY or grid:NXxNYxNZ", 2, MAX_AXES, CSR_MAX_SIDE, .sparse = grid_matrix,
     .grid_value = one},
    {"keys:", "keys:N", 1, 1, CSR_MAX_SIDE, .makes = "whole numbers", .array = keys_array,
     .grid_value = random_key},
    {"kronecker:", "kronecker:SCALE", 1, 1, MAX_SCALE, .sparse = kronecker_matrix},
    {"random:", "random:N", 1, 1, CSR_MAX_SIDE, .sparse = random_matrix, .array = random_array,
     .grid_value = random_value},
    {"road:", "road:NXxNY", 2, 2, CSR_MAX_SIDE, .sparse = road_matrix},
};

static const struct generator *find(const char *source)
{
    for (size_t i = 0; i < sizeof generators / sizeof *generators; i++)
        if (strncasecmp(source, generators[i].prefix, strlen(generators[i].prefix)) == 0)
            return &generators[i];
    return NULL;
}

bool generate_has_matrix(const char *source)
{
    return find(source)->sparse;
}

static bool parse_sizes(const struct generator *generator, struct request *request)
{
    const char *next = request->source + strlen(generator->prefix);
    while (request->count < generator->max_count && isdigit((unsigned char)*next)) {
        char *end = NULL;
        int64_t size = strtoll(next, &end, 10);
        if (size < 1 || size > generator->max_size)
            break;
        request->sizes[request->count++] = size;
        if (*end == '\0' && request->count >= generator->min_count)
            return true;
        if (*end != 'x' && *end != 'X')
            break;
        next = end + 1;
    }
    return FAIL(request->error, request->source, "expected %s, with numbers in 1..%lld", generator->form,
                (long long)generator->max_size);
}

static bool refuse(const char *source, const char *advice, struct format_error *error)
{
    const char *makes = find(source)->makes;
    return FAIL(error, source, "this makes %s: %s", makes ? makes : "a matrix", advice);
}

bool generate_knows(const char *source)
{
    return find(source) != NULL;
}

bool generate_sparse(const char *source, struct sparse *matrix, struct format_error *error)
{
    const struct generator *generator = find(source);
    struct request request = {.source = source, .error = error};
    if (!generator->sparse)
        return refuse(source, "for a matrix, use grid:64x64 or random:N", error);
    return parse_sizes(generator, &request) && generator->sparse(&request, matrix);
}

bool generate_graph(const char *source, struct digraph *graph, struct format_error *error)
{
    const struct generator *generator = find(source);
    struct request request = {.source = source, .for_graph = true, .error = error};
    if (!generator->sparse)
        return refuse(source, "for a graph, use road:64x64 or kronecker:SCALE", error);
    struct sparse matrix = {0};
    bool done = parse_sizes(generator, &request) && generator->sparse(&request, &matrix) &&
                (matrix.rows == matrix.cols || FAIL(error, source, "the matrix of a graph is square"));
    if (done)
        csr_to_graph(&matrix, 0, graph);
    sparse_free(&matrix);
    return done;
}

bool generate_array(const char *source, struct array *array, struct format_error *error)
{
    const struct generator *generator = find(source);
    struct request request = {.source = source, .error = error};
    if (!generator->array)
        return refuse(source, "for a vector, use random:N", error);
    return parse_sizes(generator, &request) && generator->array(&request, array);
}

bool generate_grid(const char *source, struct grid *grid, struct format_error *error)
{
    const struct generator *generator = find(source);
    struct request request = {.source = source, .error = error};
    if (generator->grid)
        return parse_sizes(generator, &request) && generator->grid(&request, grid);
    if (!generator->grid_value)
        return refuse(source, "for a grid, use grid:64x64 or random:64x64", error);
    if (!shape_parse(source + strlen(generator->prefix), &grid->shape))
        return FAIL(error, source, "expected %s and up to four sides from 1 up, such as %s64x64",
                    generator->prefix, generator->prefix);
    return fill_array(&request, shape_length(&grid->shape), generator->grid_value, &grid->array);
}

bool generate_cities(const char *source, struct array *points, struct format_error *error)
{
    const struct generator *generator = find(source);
    struct request request = {.source = source, .error = error};
    if (!generator->has_cities)
        return refuse(source, "for a tour, use cities:N", error);
    return parse_sizes(generator, &request) &&
           fill_array(&request, 2 * (size_t)request.sizes[0], random_coordinate, points);
}
