#include "client/lkctl/kernel/range.h"

#include <string.h>

#define AXES(count) (count), (count) == 1 ? "axis" : "axes"

static const char *const examples[] = {"", "4096", "64x64", "16x16x16"};

enum exit_status range_check_options(const struct options *options, const struct call *call)
{
    const struct {
        enum option_id id;
        int axes;
    } all[] = {{OPTION_RANGE, options->range.axes}, {OPTION_TILE, options->tile.axes}};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        const char *option = option_name(all[i].id);
        if (all[i].axes && !call->axes)
            return FAIL_WITH(EXIT_USAGE, "%s is built in, and has no range: leave out --%s", call->name,
                             option);
        if (all[i].axes && all[i].axes != call->axes)
            return FAIL_WITH(EXIT_USAGE, "%s has %d %s, but --%s has %d", call->name, AXES(call->axes),
                             option, all[i].axes);
    }
    return EXIT_DONE;
}

/* A text file has no way to hold a vector but as one column or one row. */
static void drop_lone_sides(struct shape *shape, int axes)
{
    for (int axis = shape->axes; axis-- > 0 && shape->axes > axes;)
        if (shape->sides[axis] == 1)
            memmove(shape->sides + axis, shape->sides + axis + 1,
                    (size_t)(--shape->axes - axis) * sizeof *shape->sides);
}

static enum exit_status refuse_shape(const struct call *call, const struct argument *argument)
{
    const struct shape *shape = &argument->shape;
    if (call->axes > 1)
        return FAIL_WITH(EXIT_USAGE, "%s=%s has the shape %s, but %s has %d axes: give --range, as in %s",
                         argument->name, argument->text, shape_text(shape).text, call->name, call->axes,
                         examples[call->axes]);
    char advice[64] = "";
    if (call->axes)
        snprintf(advice, sizeof advice, ", or --range %zu for all of it", shape_length(shape));
    return FAIL_WITH(EXIT_USAGE,
                     "%s=%s has the shape %s, but %s takes a vector: give one column or one row, with no "
                     "decimal commas%s",
                     argument->name, argument->text, shape_text(shape).text, call->name, advice);
}

static enum exit_status take_from_inputs(const struct call *call, struct range *range)
{
    const struct argument *model = NULL, *other = NULL;
    for (const struct argument *each = call->arguments; each < call->arguments + call->count; each++) {
        if (!each->per_point || !each->text)
            continue;
        if (each->shape.axes != call->axes)
            other = each;
        else if (!model)
            model = each;
        else if (memcmp(model->shape.sides, each->shape.sides, (size_t)call->axes * sizeof(size_t)) != 0)
            return FAIL_WITH(
                EXIT_USAGE, "%s has the shape %s and %s has %s: make them alike, or give --range",
                model->name, shape_text(&model->shape).text, each->name, shape_text(&each->shape).text);
    }
    if (!model && !other)
        return FAIL_WITH(EXIT_USAGE, "no input gives %s a range: give --range, as in %s", call->name,
                         examples[call->axes]);
    if (!model || (other && call->axes == 1))
        return refuse_shape(call, other);
    *range = (struct range){.axes = call->axes};
    for (int axis = 0; axis < call->axes; axis++)
        range->end[axis] = (int64_t)model->shape.sides[axis];
    return EXIT_DONE;
}

/* The shape that reaches from 0 to the range's ends. */
static enum exit_status span(const struct range *range, const char *name, struct shape *shape)
{
    *shape = (struct shape){.axes = range->axes};
    int64_t bytes = sizeof(double);
    for (int axis = 0; axis < range->axes; axis++) {
        if (range->begin[axis] < 0)
            return FAIL_WITH(EXIT_USAGE, "%s has no element for the point %lld: begin --range at 0 or above",
                             name, (long long)range->begin[axis]);
        if (__builtin_mul_overflow(bytes, range->end[axis], &bytes))
            return FAIL_WITH(EXIT_USAGE, "%s cannot have so many elements: make --range smaller", name);
        shape->sides[axis] = (size_t)range->end[axis];
    }
    return EXIT_DONE;
}

/* A table with other axes than the kernel's may be a misread vector, unless the range is all of it. */
static enum exit_status check_input(const struct call *call, const struct argument *argument,
                                    const struct shape *spanned)
{
    size_t length = shape_length(&argument->shape), needed = shape_length(spanned);
    if (length < needed)
        return FAIL_WITH(EXIT_USAGE, "%s=%s has %zu values, but the range needs %zu", argument->name,
                         argument->text, length, needed);
    if (length > needed && call->axes == 1 && argument->shape.axes > 1)
        return refuse_shape(call, argument);
    return EXIT_DONE;
}

/* A kernel that leaves out a rim finds its way in an output as it does in its input, so that needs its size.
 */
static struct shape shape_of_outputs(const struct call *call, const struct range *range, struct shape shape)
{
    bool has_rim = range->axes > 1 || range->begin[0] > 0;
    for (const struct argument *each = call->arguments; each < call->arguments + call->count; each++) {
        size_t length = each->per_point && each->text ? shape_length(&each->shape) : 0;
        if (length > shape_length(&shape) ? has_rim
                                          : length == shape_length(&shape) && each->shape.axes > shape.axes)
            shape = each->shape;
    }
    return shape;
}

static enum exit_status fit_buffer(const struct call *call, const struct range *range,
                                   struct argument *argument)
{
    if (!call->axes && argument->is_read && argument->shape.axes > 1)
        return refuse_shape(call, argument);
    if (!argument->per_point)
        return EXIT_DONE;
    struct shape spanned;
    enum exit_status status = span(range, argument->name, &spanned);
    if (status || argument->text)
        return status ? status : check_input(call, argument, &spanned);
    argument->shape = shape_of_outputs(call, range, spanned);
    return EXIT_DONE;
}

enum exit_status range_settle(const struct options *options, struct call *call, struct range *range)
{
    for (size_t i = 0; i < call->count; i++)
        drop_lone_sides(&call->arguments[i].shape, call->arguments[i].per_point ? call->axes : 1);
    *range = options->range;
    enum exit_status status = call->axes && !range->axes ? take_from_inputs(call, range) : EXIT_DONE;
    for (size_t i = 0; !status && i < call->count; i++)
        status = fit_buffer(call, range, &call->arguments[i]);
    return status;
}
