#include "client/lkctl/grid.h"

#include <math.h>

#include "client/lkctl/object.h"
#include "client/lkctl/vector.h"

static enum exit_status fetch(const struct session *session, const char *source, struct grid *grid)
{
    struct format_error error;
    if (!is_loaded(source))
        return grid_load(source, grid, &error) ? EXIT_DONE : FAIL_WITH(EXIT_USAGE, "%s", error.text);
    union object object = {0};
    enum exit_status status = object_open_loaded(session, CONTENT_ARRAY, source, &object);
    if (!status)
        status = vector_download_loaded(session, object.buffer, session->options.precision, &grid->array);
    grid->shape = (struct shape){1, .sides = {grid->array.length}};
    return status;
}

enum exit_status grid_read(const struct session *session, const char *source, struct grid *grid)
{
    *grid = (struct grid){0};
    enum exit_status status = fetch(session, source, grid);
    if (!status && grid->array.length == 0)
        return FAIL_WITH(EXIT_USAGE, "%s: the shape is %s, which has no points", source_name(source),
                         shape_text(&grid->shape).text);
    if (!status && grid->array.is_complex)
        return FAIL_WITH(EXIT_USAGE,
                         "%s: the values are complex: solve for the real and imaginary parts apart",
                         source_name(source));
    return status;
}

static enum exit_status reshape(const struct shape *shape, const char *name, struct grid *grid)
{
    if (shape_length(shape) != shape_length(&grid->shape))
        return FAIL_WITH(EXIT_USAGE, "%s: %zu values, but --shape %s has %zu points", name,
                         shape_length(&grid->shape), shape_text(shape).text, shape_length(shape));
    if (!shape_divides(shape, &grid->shape))
        return FAIL_WITH(EXIT_USAGE,
                         "%s: the shape is %s, and --shape %s would cut across its rows: give the "
                         "slowest axis first",
                         name, shape_text(&grid->shape).text, shape_text(shape).text);
    grid->shape = *shape;
    return EXIT_DONE;
}

static enum exit_status check_shape_is_known(const char *source, const struct grid *grid)
{
    size_t rows = grid->shape.sides[0], cols = grid->shape.sides[1], slice = grid->slice_rows;
    if (is_loaded(source))
        return FAIL_WITH(EXIT_USAGE, "%s is %zu values without a shape: give --shape N0xN1[xN2]", source,
                         rows);
    if (slice)
        return FAIL_WITH(EXIT_USAGE,
                         "%s: a gap follows every %zu rows: give --shape %zux%zux%zu if those are slices, or "
                         "--shape %zux%zu if not",
                         source_name(source), slice, rows / slice, slice, cols, rows, cols);
    return EXIT_DONE;
}

enum exit_status grid_settle_shape(const struct options *options, const char *source, struct grid *grid)
{
    enum exit_status status = options->given[OPTION_SHAPE]
                                  ? reshape(&options->shape, source_name(source), grid)
                                  : check_shape_is_known(source, grid);
    struct shape *shape = &grid->shape;
    shape->batch = options->given[OPTION_BATCH] || shape->axes == SHAPE_MAX_AXES;
    if (!status && shape->batch && shape->axes < 3)
        return FAIL_WITH(EXIT_USAGE,
                         "%s: the shape is %s, but --batch needs a third axis: give --shape COUNTxN0xN1",
                         source_name(source), shape_text(shape).text);
    return status;
}

enum exit_status grid_take(const struct session *session, const char *source, struct grid *grid)
{
    enum exit_status status = grid_read(session, source, grid);
    if (!status)
        status = grid_settle_shape(&session->options, source, grid);
    for (size_t i = 0; !status && i < grid->array.length; i++)
        status = grid_check_value(&session->options, source, grid, i);
    return status;
}

static enum exit_status refuse_value(const char *source, const struct grid *grid, size_t index)
{
    char place[2 * sizeof(struct shape_text)], *end = place;
    size_t stride = grid->array.length;
    for (int axis = 0; axis < grid->shape.axes; axis++) {
        stride /= grid->shape.sides[axis];
        end += sprintf(end, "%s%zu", axis ? ", " : "", index / stride % grid->shape.sides[axis]);
    }
    double value = grid->array.values[index];
    return FAIL_WITH(EXIT_USAGE, "%s: the value at [%s], counted from 0, is %g%s", source_name(source), place,
                     isnan(value) ? NAN : value,
                     isfinite(value) ? ", too large for single precision: use double" : ": make it finite");
}

enum exit_status grid_check_value(const struct options *options, const char *source, const struct grid *grid,
                                  size_t index)
{
    double value = grid->array.values[index];
    bool good = options->precision == LK_F32 ? isfinite((float)value) : isfinite(value);
    return good ? EXIT_DONE : refuse_value(source, grid, index);
}

json_t *grid_shape(const struct shape *shape)
{
    json_t *sides = json_array();
    for (int axis = 0; axis < shape->axes; axis++)
        json_array_append_new(sides, json_integer((json_int_t)shape->sides[axis]));
    return sides;
}

struct shape grid_shape_from(json_t *sides)
{
    struct shape shape = {0};
    for (; shape.axes < SHAPE_MAX_AXES && json_array_get(sides, shape.axes); shape.axes++)
        shape.sides[shape.axes] = (size_t)json_integer_value(json_array_get(sides, shape.axes));
    return shape;
}
