#include "client/formats/csr.h"

#include <stdlib.h>

bool csr_allocate(struct sparse *matrix, int64_t rows, int64_t cols, size_t count, const char *name,
                  struct format_error *error)
{
    double bytes = (double)rows * sizeof(int64_t) + (double)count * (sizeof(int32_t) + sizeof(double));
    if (!memory_suffices(bytes, name, error))
        return false;
    /* The spare entry keeps the arrays of an empty matrix from being NULL. */
    *matrix = (struct sparse){.rows = rows,
                              .cols = cols,
                              .offsets = calloc((size_t)rows + 1, sizeof(int64_t)),
                              .columns = calloc(count + 1, sizeof(int32_t)),
                              .values = calloc(count + 1, sizeof(double))};
    if (matrix->offsets && matrix->columns && matrix->values)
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

/* A stable counting sort. */
static void group_by_row(struct sparse *matrix, const struct entries *entries)
{
    int64_t *offsets = matrix->offsets;
    for (size_t i = 0; i < entries->count; i++)
        offsets[entries->items[i].row]++;
    for (int64_t row = 0; row < matrix->rows; row++)
        offsets[row + 1] += offsets[row];
    /* Each offset is now its row's end, and filling the row backwards brings it to the start. */
    for (size_t i = entries->count; i-- > 0;) {
        int64_t place = --offsets[entries->items[i].row];
        matrix->columns[place] = entries->items[i].column;
        matrix->values[place] = entries->items[i].value;
    }
}

/* `order` breaks ties, so that the bits of a sum of duplicates do not depend on the C library's qsort(). */
struct cell {
    int32_t column;
    uint32_t order;
    double value;
};

static int compare_cells(const void *left, const void *right)
{
    const struct cell *a = left, *b = right;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static bool sort_row(int32_t *columns, double *values, size_t length)
{
    size_t sorted = 1;
    while (sorted < length && columns[sorted - 1] <= columns[sorted])
        sorted++;
    if (sorted >= length)
        return true;
    struct cell *cells = malloc(length * sizeof *cells);
    if (!cells)
        return false;
    for (size_t i = 0; i < length; i++)
        cells[i] = (struct cell){columns[i], (uint32_t)i, values[i]};
    qsort(cells, length, sizeof *cells, compare_cells);
    for (size_t i = 0; i < length; i++) {
        columns[i] = cells[i].column;
        values[i] = cells[i].value;
    }
    free(cells);
    return true;
}

static bool sort_and_sum(struct sparse *matrix)
{
    int64_t kept = 0;
    for (int64_t row = 0; row < matrix->rows; row++) {
        int64_t begin = matrix->offsets[row], end = matrix->offsets[row + 1];
        if (!sort_row(matrix->columns + begin, matrix->values + begin, (size_t)(end - begin)))
            return false;
        matrix->offsets[row] = kept;
        for (int64_t i = begin; i < end; i++) {
            if (i > begin && matrix->columns[i] == matrix->columns[kept - 1]) {
                matrix->values[kept - 1] += matrix->values[i];
            } else {
                matrix->columns[kept] = matrix->columns[i];
                matrix->values[kept++] = matrix->values[i];
            }
        }
    }
    matrix->offsets[matrix->rows] = kept;
    return true;
}

bool csr_from_entries(struct sparse *matrix, const struct entries *entries, const char *name,
                      struct format_error *error)
{
    if (!csr_allocate(matrix, entries->rows, entries->cols, entries->count, name, error))
        return false;
    group_by_row(matrix, entries);
    if (sort_and_sum(matrix))
        return true;
    sparse_free(matrix);
    return FAIL(error, name, "out of memory");
}
