/* A vector, a grid or a full matrix as text or CSV. */
#include <math.h>
#include <string.h>

#include "client/formats/dense.h"
#include "client/formats/format.h"
#include "client/formats/number.h"
#include "client/formats/table.h"

static bool read_array(struct input *input, struct array *array)
{
    return table_read(input, TABLE_VECTOR, array, &(struct table){0});
}

static bool read_grid(struct input *input, struct grid *grid)
{
    struct table table;
    return table_read(input, TABLE_GRID, &grid->array, &table) &&
           slices_shape(&table.slices, input, table.rows, table.cols, grid);
}

/* Whether the first row is rows, columns and the number of the other rows, and those are indices within it.
 */
static bool lacks_only_banner(const struct dense *dense)
{
    const double *values = dense->values.values;
    if (dense->values.is_complex || dense->cols != 3 || dense->rows < 2 ||
        values[2] != (double)dense->rows - 1)
        return false;
    for (size_t i = 0; i < dense->values.length; i++)
        if (i % 3 < 2 && (values[i] < 1 || values[i] > values[i % 3] || values[i] != floor(values[i])))
            return false;
    return true;
}

static bool read_sparse(struct input *input, struct sparse *matrix)
{
    struct dense dense = {0};
    struct table table;
    bool done = table_read(input, TABLE_MATRIX, &dense.values, &table);
    dense.rows = (int64_t)table.rows;
    dense.cols = (int64_t)table.cols;
    if (done && !table.header_line && lacks_only_banner(&dense)) {
        input->line = table.first_line;
        done =
            INPUT_FAIL(input, "either a row or the sizes of a Matrix Market file: put its banner above, or a "
                              "header above a table");
    }
    if (done)
        return dense_to_sparse(input, &dense, matrix);
    array_free(&dense.values);
    return false;
}

/* A complex number is written as numpy.loadtxt() reads it. */
static void write_value(FILE *file, const struct array *array, size_t index, lk_element precision)
{
    const double *value = array->values + index * width_of(array->is_complex);
    number_write(file, value[0], precision);
    if (array->is_complex) {
        fputs(signbit(value[1]) && !isnan(value[1]) ? "" : "+", file);
        number_write(file, value[1], precision);
        putc('j', file);
    }
}

static char separator_for(const char *path)
{
    const char *extension = strrchr(path, '.');
    return strcasecmp(extension, ".csv") == 0 ? ',' : strcasecmp(extension, ".tsv") == 0 ? '\t' : ' ';
}

/* A blank line lies between slices. */
static bool write_grid(const struct output *output, const struct grid *grid, lk_element precision)
{
    const struct shape *shape = &grid->shape;
    size_t cols = shape_columns(shape);
    size_t slice = shape->axes > 2 ? shape->sides[shape->axes - 2] * cols : grid->array.length;
    char separator = separator_for(output->name);
    shape_write_comment(output->file, '#', shape);
    if (grid->header)
        columns_write_header(output->file, grid->header, separator);
    for (size_t i = 0; i < grid->array.length; i++) {
        if (i > 0 && i % slice == 0)
            putc('\n', output->file);
        write_value(output->file, &grid->array, i, precision);
        putc((i + 1) % cols ? separator : '\n', output->file);
    }
    return true;
}

const struct format format_text = {.name = "a table",
                                   .read_sparse = read_sparse,
                                   .read_array = read_array,
                                   .read_grid = read_grid,
                                   .write_grid = write_grid};
