#include "client/formats/dense.h"

#include <stdlib.h>

/* Columns transposed together: enough to fill cache lines of a row, few enough for the TLB. */
enum { BAND = 16 };

/* The steps count numbers: from one column to the next before, and from one row to the next after. */
struct plane {
    size_t rows, cols, width;
    size_t column_step, row_step;
};

static void transpose(const struct plane *plane, const double *from, double *to)
{
    for (size_t first = 0; first < plane->cols; first += BAND) {
        size_t end = first + BAND < plane->cols ? first + BAND : plane->cols;
        for (size_t row = 0; row < plane->rows; row++)
            for (size_t column = first; column < end; column++)
                for (size_t part = 0; part < plane->width; part++)
                    to[row * plane->row_step + column * plane->width + part] =
                        from[column * plane->column_step + row * plane->width + part];
    }
}

static void copy_columns(const struct dense *dense, double *values)
{
    size_t rows = (size_t)dense->rows, cols = (size_t)dense->cols, width = width_of(dense->values.is_complex);
    transpose(&(struct plane){rows, cols, width, rows * width, cols * width}, dense->values.values, values);
}

/* The outer axes are transposed for each place on the inner ones, of which there are at most two. */
bool dense_to_row_major(struct input *input, struct grid *grid)
{
    const struct shape *shape = &grid->shape;
    struct array *array = &grid->array;
    size_t rows = shape->sides[0], cols = shape_columns(shape), width = width_of(array->is_complex);
    if (array->length == 0 || array->length == rows || array->length == cols)
        return true;
    double *values = allocate_large(array->length, width * sizeof *values);
    if (!values)
        return INPUT_FAIL(input, "out of memory");
    size_t inner = array->length / rows / cols, second = shape->axes > 2 ? shape->sides[1] : 1;
    struct plane plane = {rows, cols, width, inner * rows * width, inner * cols * width};
    for (size_t i = 0; i < inner; i++)
        transpose(&plane, array->values + i * rows * width,
                  values + (i % second * (inner / second) + i / second) * cols * width);
    free(array->values);
    array->values = values;
    return true;
}

static void copy_triangle(const struct dense *dense, double *values)
{
    size_t width = width_of(dense->values.is_complex);
    int64_t gap = dense->symmetry == SKEW, length = dense->cols - gap;
    const double *next = dense->values.values;
    for (int64_t column = 0; column < dense->cols; column++) {
        for (int64_t row = column + gap; row < dense->rows; row++) {
            for (size_t part = 0; part < width; part++, next++) {
                /* The value comes second, so that it stands on the diagonal. */
                values[(column * length + row - gap) * width + part] = mirrored(dense->symmetry, part, *next);
                values[(row * length + column) * width + part] = *next;
            }
        }
    }
}

bool dense_to_sparse(struct input *input, struct dense *dense, struct sparse *matrix)
{
    bool skew = dense->symmetry == SKEW, in_order = !dense->by_columns && dense->values.values;
    int64_t length = dense->cols - skew;
    enum width width = width_of(dense->values.is_complex);
    bool done = csr_allocate(matrix, dense->rows, dense->cols, (size_t)(dense->rows * length),
                             in_order ? PATTERN : width, input->name, input->error);
    if (done && in_order) {
        matrix->values = shrink(dense->values.values, dense->values.length * width * sizeof(double));
        matrix->is_complex = width == COMPLEX;
        dense->values.values = NULL;
    } else if (done && dense->values.values) {
        (dense->symmetry == GENERAL ? copy_columns : copy_triangle)(dense, matrix->values);
    }
    array_free(&dense->values);
    for (int64_t row = 0; done && row < dense->rows; row++) {
        matrix->offsets[row + 1] = (row + 1) * length;
        for (int64_t i = 0; i < length; i++)
            matrix->columns[row * length + i] = (int32_t)(i + (skew && i >= row));
    }
    return done;
}

bool check_square(struct input *input, int64_t rows, int64_t cols)
{
    return rows == cols || INPUT_FAIL(input, "the matrix of a graph is square, not %lld x %lld",
                                      (long long)rows, (long long)cols);
}

bool graph_of_nonzeros(struct input *input, struct sparse *matrix, int64_t first_id, struct digraph *graph)
{
    if (!check_square(input, matrix->rows, matrix->cols)) {
        sparse_free(matrix);
        return false;
    }
    csr_drop_zeros(matrix);
    csr_to_graph(matrix, first_id, graph);
    return true;
}
