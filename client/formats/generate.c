#include "client/formats/generate.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/csr.h"

enum { MAX_AXES = 3, RANDOM_ROW_LENGTH = 16, EDGE_FACTOR = 16, MAX_SCALE = 30 };
enum { MATRIX_SEED = 1, VECTOR_SEED = 2 };

/* The numbers after the colon. */
struct request {
    const char *source;
    int64_t sizes[MAX_AXES];
    int count;
    struct format_error *error;
};

/* SplitMix64. */
static uint64_t random_bits(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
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

static bool grid_matrix(const struct request *request, struct sparse *matrix)
{
    int axes = request->count;
    int64_t strides[MAX_AXES] = {0}, rows = 1;
    for (int axis = 0; axis < axes; axis++) {
        strides[axis] = rows;
        rows *= request->sizes[axis];
        if (rows > CSR_MAX_SIDE)
            return FAIL(request->error, request->source, "a grid has at most %d points", CSR_MAX_SIDE);
    }
    if (!csr_allocate(matrix, rows, rows, (size_t)(rows * (2 * axes + 1)), request->source, request->error))
        return false;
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
    if (!csr_allocate(matrix, rows, rows, (size_t)(rows * length), request->source, request->error))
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

static bool random_array(const struct request *request, struct array *array)
{
    size_t length = (size_t)request->sizes[0];
    if (!memory_suffices((double)length * sizeof(double), request->source, request->error))
        return false;
    *array = (struct array){length, malloc(length * sizeof(double))};
    uint64_t state = VECTOR_SEED;
    for (size_t i = 0; array->values && i < length; i++)
        array->values[i] = random_value(&state);
    return array->values || FAIL(request->error, request->source, "out of memory");
}

/* Graph500: each level picks a quadrant with the chances 0.57, 0.19, 0.19 and 0.05. */
static struct entry draw_edge(uint64_t *state, int64_t scale, const int32_t *labels)
{
    int32_t row = 0, column = 0;
    for (int64_t level = 0; level < scale; level++) {
        double chance = random_fraction(state);
        int quadrant = (chance >= 0.57) + (chance >= 0.76) + (chance >= 0.95);
        row = 2 * row + quadrant / 2;
        column = 2 * column + quadrant % 2;
    }
    return (struct entry){labels[row], labels[column], 1};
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
    for (size_t i = 0; i < entries->count; i += 2) {
        struct entry edge = draw_edge(&state, scale, labels);
        entries->items[i] = edge;
        entries->items[i + 1] = (struct entry){edge.column, edge.row, edge.value};
    }
}

static bool kronecker_matrix(const struct request *request, struct sparse *matrix)
{
    int64_t scale = request->sizes[0], rows = INT64_C(1) << scale;
    struct entries entries = {.rows = rows, .cols = rows, .count = (size_t)rows * 2 * EDGE_FACTOR};
    /* The entries and the finished matrix lie side by side for a moment. */
    if (!memory_suffices(2.0 * (double)entries.count * sizeof(struct entry), request->source, request->error))
        return false;
    entries.items = malloc(entries.count * sizeof(struct entry));
    int32_t *labels = calloc((size_t)rows, sizeof *labels);
    bool done = (entries.items && labels) || FAIL(request->error, request->source, "out of memory");
    if (done) {
        draw_edges(&entries, scale, labels);
        done = csr_from_entries(matrix, &entries, request->source, request->error);
    }
    free(labels);
    free(entries.items);
    return done;
}

static const struct generator {
    const char *prefix, *form;
    int min_count, max_count;
    int64_t max_size;
    bool (*sparse)(const struct request *request, struct sparse *matrix);
    bool (*array)(const struct request *request, struct array *array);
} generators[] = {
    {"grid:", "grid:NXxNY or grid:NXxNYxNZ", 2, MAX_AXES, CSR_MAX_SIDE, grid_matrix, NULL},
    {"kronecker:", "kronecker:SCALE", 1, 1, MAX_SCALE, kronecker_matrix, NULL},
    {"random:", "random:N", 1, 1, CSR_MAX_SIDE, random_matrix, random_array},
};

static const struct generator *find(const char *source)
{
    for (size_t i = 0; i < sizeof generators / sizeof *generators; i++)
        if (strncasecmp(source, generators[i].prefix, strlen(generators[i].prefix)) == 0)
            return &generators[i];
    return NULL;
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

bool generate_knows(const char *source)
{
    return find(source) != NULL;
}

bool generate_sparse(const char *source, struct sparse *matrix, struct format_error *error)
{
    const struct generator *generator = find(source);
    struct request request = {.source = source, .error = error};
    return parse_sizes(generator, &request) && generator->sparse(&request, matrix);
}

bool generate_array(const char *source, struct array *array, struct format_error *error)
{
    const struct generator *generator = find(source);
    struct request request = {.source = source, .error = error};
    if (!generator->array)
        return FAIL(error, source, "this makes a matrix: for a vector, use random:N");
    return parse_sizes(generator, &request) && generator->array(&request, array);
}
