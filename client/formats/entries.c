#include "client/formats/entries.h"

#include <stdlib.h>

/* How many entries ahead the scattering asks for memory: enough to cover a miss in every cache. */
enum { AHEAD = 16 };

static bool resize(int32_t **indices, size_t capacity)
{
    int32_t *resized = reallocarray(*indices, capacity, sizeof *resized);
    if (resized)
        *indices = resized;
    return resized;
}

bool entries_reserve(struct entries *entries, size_t capacity, const char *name, struct format_error *error)
{
    size_t value_bytes = entries->width * sizeof(double);
    if (!memory_suffices((double)capacity * (double)entries_item_bytes(entries), name, error))
        return false;
    if (!resize(&entries->row, capacity + 1) || !resize(&entries->column, capacity + 1))
        return FAIL(error, name, "out of memory");
    if (value_bytes) {
        double *values = reallocarray(entries->values, capacity + 1, value_bytes);
        if (!values)
            return FAIL(error, name, "out of memory");
        entries->values = values;
    }
    entries->capacity = capacity;
    return true;
}

void entries_free(struct entries *entries)
{
    free(entries->row);
    free(entries->column);
    free(entries->values);
    entries->row = entries->column = NULL;
    entries->values = NULL;
    entries->count = entries->capacity = 0;
}

static size_t count_with_mirrors(const struct entries *entries)
{
    size_t count = entries->count;
    for (size_t i = 0; entries->symmetry != GENERAL && i < entries->count; i++)
        count += entries->row[i] != entries->column[i];
    return count;
}

/* Sets offsets[r + 1] to the start of row r. Filling the row then brings it to the end, where it belongs. */
static void find_starts(const struct entries *entries, int64_t *offsets)
{
    int64_t *next = offsets + 1;
    size_t count = entries->count;
    for (size_t i = 0; i < count; i++)
        next[entries->row[i]]++;
    for (size_t i = 0; entries->symmetry != GENERAL && i < count; i++)
        next[entries->column[i]] += entries->row[i] != entries->column[i];
    for (int64_t row = 0, sum = 0; row < entries->rows; row++) {
        int64_t length = next[row];
        next[row] = sum;
        sum += length;
    }
}

/* Inlined by force: GCC drops a call that has no effect but to prefetch. */
static inline __attribute__((always_inline)) void fetch_ahead(const struct sparse *matrix, size_t width,
                                                              const int32_t *rows)
{
    __builtin_prefetch(&matrix->offsets[rows[2 * AHEAD] + 1], 1);
    int64_t place = matrix->offsets[rows[AHEAD] + 1];
    __builtin_prefetch(&matrix->columns[place], 1);
    if (width)
        __builtin_prefetch(&matrix->values[place * width], 1);
}

static inline __attribute__((always_inline)) void scatter_as(const struct entries *entries,
                                                             struct sparse *matrix, size_t width)
{
    int64_t *next = matrix->offsets + 1;
    size_t count = entries->count;
    enum symmetry symmetry = entries->symmetry;
    for (size_t i = 0; i < count; i++) {
        if (i + 2 * AHEAD < count) {
            fetch_ahead(matrix, width, entries->row + i);
            if (symmetry != GENERAL)
                fetch_ahead(matrix, width, entries->column + i);
        }
        int32_t row = entries->row[i], column = entries->column[i];
        int64_t place = next[row]++;
        matrix->columns[place] = column;
        for (size_t part = 0; part < width; part++)
            matrix->values[place * width + part] = entries->values[i * width + part];
        if (symmetry == GENERAL || row == column)
            continue;
        place = next[column]++;
        matrix->columns[place] = row;
        for (size_t part = 0; part < width; part++)
            matrix->values[place * width + part] =
                mirrored(symmetry, part, entries->values[i * width + part]);
    }
}

/* A loop for each width is short enough to keep many misses in flight. */
static void scatter(const struct entries *entries, struct sparse *matrix)
{
    if (entries->width == PATTERN)
        scatter_as(entries, matrix, PATTERN);
    else if (entries->width == REAL)
        scatter_as(entries, matrix, REAL);
    else
        scatter_as(entries, matrix, COMPLEX);
}

/*
 * A pattern's entries take twice the room of the finished rows, so both together would take three times. This
 * fills the later rows alone and gives back their entries, before the pages of the earlier rows are touched.
 */
static void scatter_later_half(struct entries *entries, struct sparse *matrix)
{
    int32_t middle = 0;
    while (middle < entries->rows && (size_t)matrix->offsets[middle + 1] < entries->count / 2)
        middle++;
    enum { BATCH = 2048 };
    int32_t rows[BATCH], columns[BATCH];
    struct entries later = {.row = rows, .column = columns};
    size_t kept = 0;
    for (size_t i = 0; i < entries->count; i++) {
        /* Written to both and counted in one, since a branch would be guessed wrong half the time. */
        int32_t row = entries->row[i], column = entries->column[i];
        entries->row[kept] = rows[later.count] = row;
        entries->column[kept] = columns[later.count] = column;
        kept += row < middle;
        later.count += row >= middle;
        if (later.count == BATCH || i + 1 == entries->count) {
            scatter(&later, matrix);
            later.count = 0;
        }
    }
    entries->count = kept;
    entries->row = shrink(entries->row, kept * sizeof(int32_t));
    entries->column = shrink(entries->column, kept * sizeof(int32_t));
}

bool entries_group(struct entries *entries, struct sparse *matrix, const char *name,
                   struct format_error *error)
{
    bool done = csr_allocate(matrix, entries->rows, entries->cols, count_with_mirrors(entries),
                             entries->width, name, error);
    if (done) {
        find_starts(entries, matrix->offsets);
        if (entries->width == PATTERN && entries->symmetry == GENERAL)
            scatter_later_half(entries, matrix);
        scatter(entries, matrix);
    }
    entries_free(entries);
    return done;
}

bool entries_to_sparse(struct entries *entries, struct sparse *matrix, const char *name,
                       struct format_error *error)
{
    if (!entries_group(entries, matrix, name, error))
        return false;
    if (matrix->values ? csr_tidy(matrix, name, error) : csr_tidy_and_count(matrix, name, error))
        return true;
    sparse_free(matrix);
    return false;
}

bool entries_to_graph(struct entries *entries, int64_t first_id, struct digraph *graph, const char *name,
                      struct format_error *error)
{
    struct sparse matrix;
    if (!entries_group(entries, &matrix, name, error))
        return false;
    csr_to_graph(&matrix, first_id, graph);
    return true;
}

bool sparse_from_entries(struct sparse *matrix, int64_t rows, int64_t cols, size_t count,
                         const int32_t *row_indices, const int32_t *columns, const double *values,
                         bool is_complex, struct format_error *error)
{
    static const char name[] = "the matrix";
    /* The casts are safe, as nothing below writes to the entries. */
    const struct entries entries = {.rows = rows,
                                    .cols = cols,
                                    .width = width_of(is_complex),
                                    .row = (int32_t *)row_indices,
                                    .column = (int32_t *)columns,
                                    .values = (double *)values,
                                    .count = count};
    *matrix = (struct sparse){0};
    if (!csr_allocate(matrix, rows, cols, count, entries.width, name, error))
        return false;
    find_starts(&entries, matrix->offsets);
    scatter(&entries, matrix);
    if (csr_tidy(matrix, name, error))
        return true;
    sparse_free(matrix);
    return false;
}
