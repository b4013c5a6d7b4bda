#include "client/formats/csr.h"

#include <stdlib.h>
#include <string.h>

#include "client/formats/sort.h"

/* A key is a column above the entry's place in its row, which keeps repeated entries in their order. */
enum { PLACE_BITS = 33 };

/* Up to here, comparing all pairs in vector registers beats a sort whose branches are guessed wrong. */
enum { SHORT_ROW = 128, LANES = 8 };

struct scratch {
    uint64_t *keys;
    size_t capacity;
};

static enum width width_in(const struct sparse *matrix)
{
    return matrix->values ? width_of(matrix->is_complex) : PATTERN;
}

bool csr_allocate(struct sparse *matrix, int64_t rows, int64_t cols, size_t count, enum width width,
                  const char *name, struct format_error *error)
{
    double entry_bytes = (double)(sizeof(int32_t) + width * sizeof(double));
    if (!memory_suffices((double)rows * sizeof(int64_t) + (double)count * entry_bytes, name, error))
        return false;
    /* The spare entry keeps the arrays of an empty matrix from being NULL. */
    *matrix = (struct sparse){.rows = rows,
                              .cols = cols,
                              .offsets = allocate_large((size_t)rows + 1, sizeof(int64_t)),
                              .columns = allocate_large(count + 1, sizeof(int32_t)),
                              .values = width ? allocate_large(count + 1, width * sizeof(double)) : NULL,
                              .is_complex = width == COMPLEX};
    if (matrix->offsets && matrix->columns && (matrix->values || !width))
        return true;
    sparse_free(matrix);
    return FAIL(error, name, "out of memory");
}

void sparse_free(struct sparse *matrix)
{
    free(matrix->offsets);
    free(matrix->columns);
    free(matrix->values);
    *matrix = (struct sparse){0};
}

void graph_free(struct digraph *graph)
{
    free(graph->offsets);
    free(graph->targets);
    free(graph->ids);
    *graph = (struct digraph){0};
}

void csr_to_graph(struct sparse *matrix, int64_t first_id, struct digraph *graph)
{
    *graph = (struct digraph){.vertices = matrix->rows,
                              .offsets = matrix->offsets,
                              .targets = matrix->columns,
                              .first_id = first_id};
    free(matrix->values);
    *matrix = (struct sparse){0};
}

/* For each of LANES `pivots`. Every lane keeps its own count, so none are summed across a register. */
static void count_smaller(const int32_t *columns, size_t length, const int32_t *pivots, int32_t *counts)
{
    typedef int32_t half __attribute__((vector_size(LANES / 2 * sizeof(int32_t))));
    half pivot[2], count[2] = {0};
    memcpy(pivot, pivots, sizeof pivot);
    for (size_t i = 0; i < length; i++) {
        count[0] -= columns[i] < pivot[0];
        count[1] -= columns[i] < pivot[1];
    }
    memcpy(counts, count, sizeof count);
}

/* An entry's place is the number of smaller columns, and of equal ones before it. */
static void sort_short_row(struct sparse *matrix, int64_t begin, size_t length)
{
    size_t width = width_in(matrix), padded = (length + LANES - 1) / LANES * LANES;
    int32_t columns[SHORT_ROW], smaller[SHORT_ROW];
    double values[SHORT_ROW * COMPLEX];
    uint8_t taken[SHORT_ROW] = {0};
    memcpy(columns, matrix->columns + begin, length * sizeof *columns);
    for (size_t i = length; i < padded; i++)
        columns[i] = INT32_MAX;
    for (size_t first = 0; first < length; first += LANES)
        count_smaller(columns, length, columns + first, smaller + first);
    if (width)
        memcpy(values, matrix->values + begin * width, length * width * sizeof *values);
    for (size_t i = 0; i < length; i++) {
        int64_t place = begin + smaller[i] + taken[smaller[i]]++;
        matrix->columns[place] = columns[i];
        for (size_t part = 0; part < width; part++)
            matrix->values[place * width + part] = values[i * width + part];
    }
}

static bool sort_row(struct sparse *matrix, int64_t begin, size_t length, struct scratch *scratch)
{
    int32_t *columns = matrix->columns + begin;
    size_t sorted = 1, width = width_in(matrix);
    while (sorted < length && columns[sorted - 1] <= columns[sorted])
        sorted++;
    if (sorted >= length)
        return true;
    if (length <= SHORT_ROW) {
        sort_short_row(matrix, begin, length);
        return true;
    }
    if (length > scratch->capacity) {
        free(scratch->keys);
        scratch->keys = length >> PLACE_BITS ? NULL : malloc(length * (1 + width) * sizeof(uint64_t));
        scratch->capacity = length;
    }
    uint64_t *keys = scratch->keys;
    if (!keys)
        return false;
    for (size_t i = 0; i < length; i++)
        keys[i] = (uint64_t)columns[i] << PLACE_BITS | (width ? i : 0);
    sort_keys(keys, length);
    for (size_t i = 0; i < length; i++)
        columns[i] = (int32_t)(keys[i] >> PLACE_BITS);
    if (!width)
        return true;
    double *values = matrix->values + begin * width;
    const double *before = memcpy(keys + length, values, length * width * sizeof *values);
    for (size_t i = 0; i < length; i++)
        for (size_t part = 0; part < width; part++)
            values[i * width + part] = before[(keys[i] & ((UINT64_C(1) << PLACE_BITS) - 1)) * width + part];
    return true;
}

static void move_entry(struct sparse *matrix, size_t width, int64_t from, int64_t to)
{
    if (from == to)
        return;
    matrix->columns[to] = matrix->columns[from];
    for (size_t part = 0; part < width; part++)
        matrix->values[to * width + part] = matrix->values[from * width + part];
}

static void cut_to(struct sparse *matrix, int64_t count)
{
    matrix->offsets[matrix->rows] = count;
    matrix->columns = shrink(matrix->columns, (size_t)count * sizeof(int32_t));
    matrix->values = shrink(matrix->values, (size_t)count * width_in(matrix) * sizeof(double));
}

/* These two move a sorted row down to `kept`, each column once, and give its new end. */
static int64_t sum_repeats(struct sparse *matrix, int64_t begin, int64_t end, int64_t kept)
{
    size_t width = width_in(matrix);
    for (int64_t i = begin; i < end; i++) {
        if (i == begin || matrix->columns[i] != matrix->columns[kept - 1])
            move_entry(matrix, width, i, kept++);
        else
            for (size_t part = 0; part < width; part++)
                matrix->values[(kept - 1) * width + part] += matrix->values[i * width + part];
    }
    return kept;
}

static int64_t count_repeats(int32_t *columns, double *counts, int64_t begin, int64_t end, int64_t kept)
{
    for (int64_t i = begin; i < end; i++) {
        if (i > begin && columns[i] == columns[kept - 1]) {
            counts[kept - 1]++;
        } else {
            columns[kept] = columns[i];
            counts[kept++] = 1;
        }
    }
    return kept;
}

/* `counts`, if given, become the values of a pattern. */
static bool tidy(struct sparse *matrix, double *counts)
{
    struct scratch scratch = {0};
    int64_t kept = 0;
    for (int64_t row = 0; row < matrix->rows; row++) {
        int64_t begin = matrix->offsets[row], end = matrix->offsets[row + 1];
        if (!sort_row(matrix, begin, (size_t)(end - begin), &scratch))
            return false;
        matrix->offsets[row] = kept;
        kept = counts ? count_repeats(matrix->columns, counts, begin, end, kept)
                      : sum_repeats(matrix, begin, end, kept);
    }
    free(scratch.keys);
    if (counts)
        matrix->values = counts;
    cut_to(matrix, kept);
    return true;
}

bool csr_tidy(struct sparse *matrix, const char *name, struct format_error *error)
{
    return tidy(matrix, NULL) || FAIL(error, name, "out of memory");
}

bool csr_tidy_and_count(struct sparse *pattern, const char *name, struct format_error *error)
{
    double *counts = allocate_large((size_t)pattern->offsets[pattern->rows] + 1, sizeof *counts);
    if (counts && tidy(pattern, counts))
        return true;
    free(counts);
    return FAIL(error, name, "out of memory");
}

void csr_drop_zeros(struct sparse *matrix)
{
    size_t width = width_of(matrix->is_complex);
    int64_t kept = 0;
    for (int64_t row = 0; row < matrix->rows; row++) {
        int64_t begin = matrix->offsets[row];
        matrix->offsets[row] = kept;
        for (int64_t i = begin; i < matrix->offsets[row + 1]; i++)
            if (matrix->values[i * width] != 0 || matrix->values[i * width + width - 1] != 0)
                move_entry(matrix, width, i, kept++);
    }
    cut_to(matrix, kept);
}
