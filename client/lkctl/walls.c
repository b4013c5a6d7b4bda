#include "client/lkctl/walls.h"

#include "client/lkctl/grid.h"
#include "client/lkctl/vector.h"

/* A way to write the walls of one right-hand side. */
struct form {
    struct shape (*shape)(const struct problem *problem);
    /* Where it has a wall's point, which counts row-major within that wall. */
    size_t (*place)(const struct problem *problem, int wall, size_t point);
    bool for_each; /* right-hand side, one after another */
};

static struct shape constants_shape(const struct problem *problem)
{
    return (struct shape){2, .sides = {(size_t)problem->axes, 2}};
}

static size_t constants_place(const struct problem *problem, int wall, size_t point)
{
    (void)problem;
    (void)point;
    return (size_t)wall;
}

static struct shape list_shape(const struct problem *problem)
{
    return (struct shape){1, .sides = {problem_wall_start(problem, 2 * problem->axes)}};
}

static size_t list_place(const struct problem *problem, int wall, size_t point)
{
    return problem_wall_start(problem, wall) + point;
}

static struct shape rim_shape(const struct problem *problem)
{
    struct shape shape = {.axes = problem->axes};
    for (int axis = 0; axis < problem->axes; axis++)
        shape.sides[axis] = (size_t)problem->lk.n[axis] + 2;
    return shape;
}

static size_t rim_place(const struct problem *problem, int wall, size_t point)
{
    size_t place = 0, stride = 1;
    for (int axis = problem->axes; axis-- > 0;) {
        size_t side = (size_t)problem->lk.n[axis];
        if (axis == wall / 2) {
            place += wall % 2 ? (side + 1) * stride : 0;
        } else {
            place += (point % side + 1) * stride;
            point /= side;
        }
        stride *= side + 2;
    }
    return place;
}

/* The first that fits counts. */
static const struct form forms[] = {
    {constants_shape, constants_place, false},
    {list_shape, list_place, false},
    {list_shape, list_place, true},
    {rim_shape, rim_place, false},
    {rim_shape, rim_place, true},
};

static bool fits(const struct form *form, const struct problem *problem, const struct shape *found)
{
    struct shape one = form->shape(problem);
    struct shape all = {one.axes + 1, .sides = {form->for_each ? (size_t)problem->lk.count : 1}};
    for (int axis = 0; axis < one.axes; axis++)
        all.sides[axis + 1] = one.sides[axis];
    return shape_divides(&all, found);
}

/* Leaves out the walls of a periodic axis, which may hold anything. */
static enum exit_status gather(const struct options *options, const struct problem *problem,
                               const struct form *form, const struct grid *file, size_t first, double *set)
{
    for (int wall = 0; wall < 2 * problem->axes; wall++) {
        size_t start = problem_wall_start(problem, wall),
               length = problem_wall_start(problem, wall + 1) - start;
        for (size_t i = 0; i < length && problem->lk.boundary[wall / 2][wall % 2] != LK_PERIODIC; i++) {
            size_t place = first + form->place(problem, wall, i);
            if (grid_check_value(options, options->boundary_values, file, place))
                return EXIT_USAGE;
            set[start + i] = file->array.values[place];
        }
    }
    return EXIT_DONE;
}

static enum exit_status lay_out(const struct options *options, const struct problem *problem,
                                const struct form *form, const struct grid *file, struct array *walls)
{
    size_t sets = form->for_each ? (size_t)problem->lk.count : 1, length = list_shape(problem).sides[0];
    enum exit_status status = vector_allocate(walls, sets * length, false);
    for (size_t set = 0; !status && set < sets; set++)
        status = gather(options, problem, form, file, set * (file->array.length / sets),
                        walls->values + set * length);
    return status;
}

static enum exit_status recognise(const struct options *options, const struct problem *problem,
                                  const struct grid *file, struct array *walls)
{
    for (const struct form *form = forms; form < forms + sizeof forms / sizeof *forms; form++)
        if (fits(form, problem, &file->shape))
            return lay_out(options, problem, form, file, walls);
    struct shape rim = rim_shape(problem);
    return FAIL_WITH(EXIT_USAGE,
                     "%s: the shape is %s, but --boundary-values takes an array of %s with a rim, %d "
                     "constants, or the walls' %zu values in a row%s",
                     options->boundary_values, shape_text(&file->shape).text, shape_text(&rim).text,
                     2 * problem->axes, list_shape(problem).sides[0],
                     problem->lk.count > 1 ? "; or a rim or a row for each right-hand side" : "");
}

enum exit_status walls_take(const struct session *session, const struct problem *problem, struct array *walls)
{
    struct grid file;
    *walls = (struct array){0};
    enum exit_status status = grid_read(session, session->options.boundary_values, &file);
    if (!status)
        status = recognise(&session->options, problem, &file, walls);
    array_free(&file.array);
    return status;
}
