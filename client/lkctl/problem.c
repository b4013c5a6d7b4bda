#include "client/lkctl/problem.h"

#include "client/choices.h"
#include "client/lkctl/grid.h"

static enum exit_status check_list(const char *option, int count, const struct problem *problem)
{
    if (count == 1 || count == problem->axes)
        return EXIT_DONE;
    return FAIL_WITH(EXIT_USAGE, "%s has %d values, but the grid has %d axes: give one, or one for each axis",
                     option, count, problem->axes);
}

enum exit_status problem_pose(const struct options *options, const struct shape *shape,
                              struct problem *problem)
{
    const struct spacing_list *spacing = &options->spacing;
    const struct boundary_list *boundary = &options->boundary;
    int axes = shape->axes - shape->batch;
    *problem = (struct problem){*shape, axes < 2 ? 2 : axes,
                                .lk = {.count = shape->batch ? (int64_t)shape->sides[0] : 1,
                                       .precision = options->precision,
                                       .shift = options->shift,
                                       .grid = options->grid}};
    if (check_list("--spacing", spacing->count, problem) ||
        check_list("--boundary", boundary->count, problem))
        return EXIT_USAGE;
    for (int axis = 0; axis < problem->axes; axis++) {
        problem->lk.n[axis] = axis < axes ? (int64_t)shape->sides[axis + shape->batch] : 1;
        problem->lk.spacing[axis] = spacing->steps[spacing->count > 1 ? axis : 0];
        for (int end = 0; end < 2; end++)
            problem->lk.boundary[axis][end] = boundary->ends[boundary->count > 1 ? axis : 0][end];
    }
    return EXIT_DONE;
}

size_t problem_stride(const struct problem *problem, int axis)
{
    size_t stride = 1;
    while (++axis < problem->axes)
        stride *= (size_t)problem->lk.n[axis];
    return stride;
}

size_t problem_points(const struct problem *problem)
{
    return (size_t)problem->lk.n[0] * problem_stride(problem, 0);
}

size_t problem_wall_start(const struct problem *problem, int wall)
{
    size_t start = 0;
    for (int before = 0; before < wall; before++)
        start += problem_points(problem) / (size_t)problem->lk.n[before / 2];
    return start;
}

/* As --boundary spells it. */
static json_t *describe_boundary(const struct problem *problem)
{
    char text[MAX_GRID_AXES * sizeof "dirichlet:dirichlet,"], *end = text;
    for (int axis = 0; axis < problem->axes; axis++) {
        const lk_boundary *ends = problem->lk.boundary[axis];
        end += sprintf(end, "%s%s", axis ? "," : "", boundary_names[ends[0]]);
        if (ends[1] != ends[0])
            end += sprintf(end, ":%s", boundary_names[ends[1]]);
    }
    return json_stringn(text, (size_t)(end - text));
}

json_t *problem_describe(const struct problem *problem)
{
    const lk_poisson_problem *lk = &problem->lk;
    json_t *spacing = json_array();
    for (int axis = 0; axis < problem->axes; axis++)
        json_array_append_new(spacing, json_real(lk->spacing[axis]));
    return json_pack("{so sI ss so sf so ss}", "shape", grid_shape(&problem->shape), "count",
                     (json_int_t)lk->count, "precision", precision_name(lk->precision), "spacing", spacing,
                     "shift", lk->shift, "boundary", describe_boundary(problem), "grid",
                     grid_names[lk->grid]);
}

enum exit_status problem_recall(json_t *description, struct problem *problem)
{
    struct options options = options_default();
    json_t *sides = NULL, *spacing = NULL;
    const char *precision = NULL, *boundary = NULL, *grid = NULL;
    if (json_unpack(description, "{so ss so sF ss ss}", "shape", &sides, "precision", &precision, "spacing",
                    &spacing, "shift", &options.shift, "boundary", &boundary, "grid", &grid) != 0 ||
        !value_parse(&precision_type, precision, &options.precision) ||
        !value_parse(&boundary_type, boundary, &options.boundary) ||
        !value_parse(&grid_type, grid, &options.grid))
        return FAIL_WITH(EXIT_REFUSED,
                         "this lkctl does not know the job's problem: use the one that posed it");
    int axes = options.spacing.count = options.boundary.count;
    for (int axis = 0; axis < axes; axis++)
        options.spacing.steps[axis] = json_number_value(json_array_get(spacing, (size_t)axis));
    struct shape shape = grid_shape_from(sides);
    shape.batch = shape.axes > axes;
    return problem_pose(&options, &shape, problem);
}
