/* Making a solver: its declaration, and the checks of its problem and options. */
#include "kernels/poisson/solver.h"

#include <inttypes.h>

#include "kernels/poisson/choose.h"
#include "kernels/poisson/plane_tables.h"
#include "kernels/poisson/program.h"
#include "protocol/element.h"

enum { MOST_SIDE = 1 << 26, MOST_COUNT = 1 << 20 };

/* BCR's tables take 16 bytes, and two sines, for each point of a side that it reduces. */
enum { MOST_REDUCED_SIDE = (1 << 22) - 1 };

enum boundary { DIRICHLET, NEUMANN, PERIODIC, DIRICHLET_NEUMANN, NEUMANN_DIRICHLET };

static const char *const boundary_names[] = {"dirichlet",         "neumann",           "periodic",
                                             "dirichlet:neumann", "neumann:dirichlet", NULL};
static const char *const grid_names[] = {"node", "cell", NULL};
static const char *const method_names[] = {"auto", "transform", "bcr2", "bcr4", NULL};
static const char *const way_names[] = {"auto", "fft", "dense", NULL};

enum {
    SIDES,
    SPACINGS = SIDES + AXES,
    BOUNDARIES = SPACINGS + AXES,
    GRID = BOUNDARIES + AXES,
    SHIFT,
    COUNT,
    PRECISION,
    METHOD,
    TRANSFORM,
    TILE
};

#define AXIS_FIELDS(axis, is_optional)                                                                      \
    [SIDES + (axis)] = {"n" #axis,                                                                          \
                        "the points along axis " #axis,                                                     \
                        FIELD_INTEGER,                                                                      \
                        .optional = (is_optional),                                                          \
                        .min = !(is_optional),                                                              \
                        .max = MOST_SIDE},                                                                  \
             [SPACINGS + (axis)] = {"h" #axis, "their spacing", FIELD_REAL, .optional = true,               \
                                    .fallback.real = 1},                                                    \
             [BOUNDARIES + (axis)] = {"boundary" #axis, "the axis's walls", FIELD_CHOICE, .optional = true, \
                                      .choices = boundary_names}

static const struct field fields[] = {
    AXIS_FIELDS(0, false),
    AXIS_FIELDS(1, false),
    AXIS_FIELDS(2, true),
    [GRID] = {"grid", "whether a Dirichlet wall is a step outside, or half a step", FIELD_CHOICE,
              .optional = true, .choices = grid_names},
    [SHIFT] = {"shift", "c in (-Laplacian + c) u = f", FIELD_REAL, .optional = true},
    [COUNT] = {"count", "the right-hand sides of a job", FIELD_INTEGER, .optional = true,
               .fallback.integer = 1, .min = 1, .max = MOST_COUNT},
    [PRECISION] = {"precision", "f32 or f64", FIELD_CHOICE, .optional = true, .fallback.integer = LK_F64,
                   .choices = element_names},
    [METHOD] = {"method", "how to solve", FIELD_CHOICE, .optional = true, .choices = method_names},
    [TRANSFORM] = {"transform", "how the transform method transforms", FIELD_CHOICE, .optional = true,
                   .choices = way_names},
    [TILE] = {"tile", "about how many points a tile has; 0 for the default", FIELD_INTEGER, .optional = true,
              .max = MOST_TILE},
};

enum { METHOD_USED, TRANSFORM_USED, TILE_USED, SCRATCH_BYTES, BOUNDARY_LENGTH, TIMES_LENGTH, SINGULAR };

static const struct field properties_declared[] = {
    [METHOD_USED] = {"method", "in force", FIELD_CHOICE, .choices = method_names},
    [TRANSFORM_USED] = {"transform", "in force; auto if it differs by axis", FIELD_CHOICE,
                        .choices = way_names},
    [TILE_USED] = {"tile", "in force", .type = FIELD_INTEGER},
    [SCRATCH_BYTES] = {"scratch_bytes", "what a plan needs, or its caller gives", .type = FIELD_INTEGER},
    [BOUNDARY_LENGTH] = {"boundary_length", "the boundary values of one right-hand side",
                         .type = FIELD_INTEGER},
    [TIMES_LENGTH] = {"times_length", "the elements that a plan's times need", .type = FIELD_INTEGER},
    [SINGULAR] = {"singular", "whether jobs take the mean out", FIELD_CHOICE, .choices = no_yes_names},
};

/* ---- The problem ---- */

/* Within this factor of 1, a spacing's square and the solves' factors stay far from overflow. */
static double most_scale(const struct solver *solver)
{
    return solver->precision == LK_F32 ? 1e15 : 1e50;
}

static lk_status take_axis(const union value *arguments, unsigned given, struct solver *solver,
                           struct cause *cause)
{
    struct axis *axis = &solver->axes[solver->first_axis + given];
    enum boundary boundary = (enum boundary)arguments[BOUNDARIES + given].integer;
    enum wall fixed = arguments[GRID].integer ? WALL_CELL : WALL_NODE;
    axis->length = (uint32_t)arguments[SIDES + given].integer;
    axis->spacing = arguments[SPACINGS + given].real;
    for (unsigned end = 0; end < 2; end++) {
        bool is_fixed = boundary == DIRICHLET || boundary == (end ? NEUMANN_DIRICHLET : DIRICHLET_NEUMANN);
        axis->walls[end] = boundary == PERIODIC ? WALL_PERIODIC : is_fixed ? fixed : WALL_NEUMANN;
    }
    solver->singular &= boundary == NEUMANN || boundary == PERIODIC;
    if (!(axis->spacing >= 1 / most_scale(solver) && axis->spacing <= most_scale(solver)))
        return fail(cause, LK_ERR_ARGUMENT, "the spacing of axis %u is %g, and must be from %g to %g", given,
                    axis->spacing, 1 / most_scale(solver), most_scale(solver));
    if (fixed == WALL_NODE && axis->walls[0] != axis->walls[1])
        return fail(cause, LK_ERR_ARGUMENT, "axis %u is %s, but its ends may differ only on a cell grid",
                    given, boundary_names[boundary]);
    return LK_OK;
}

static lk_status check_size(const struct solver *solver, struct cause *cause)
{
    double points = solver->count;
    for (unsigned axis = 0; axis < AXES; axis++)
        points *= solver->axes[axis].length;
    if (points <= INT32_MAX)
        return LK_OK;
    return fail(cause, LK_ERR_LIMIT,
                "the grid is too large: its %.0f points would take %.1f GiB of memory, and a job may have %d",
                points, points * (double)solver->real_size / (1 << 30), INT32_MAX);
}

static lk_status take_problem(const union value *arguments, struct solver *solver, struct cause *cause)
{
    solver->precision = (lk_element)arguments[PRECISION].integer;
    if (solver->precision != LK_F32 && solver->precision != LK_F64)
        return fail(cause, LK_ERR_ARGUMENT, "precision is %s, not f32 or f64",
                    element_names[solver->precision]);
    solver->real_size = element_size(solver->precision);
    solver->count = (uint32_t)arguments[COUNT].integer;
    solver->shift = arguments[SHIFT].real;
    double most_shift = most_scale(solver) * most_scale(solver);
    if (solver->shift != 0 && !(solver->shift >= 1 / most_shift && solver->shift <= most_shift))
        return fail(cause, LK_ERR_ARGUMENT, "the shift is %g, and must be 0, or from %g to %g", solver->shift,
                    1 / most_shift, most_shift);
    solver->singular = solver->shift == 0;
    solver->first_axis = arguments[SIDES + 2].integer ? 0 : 1;
    solver->axes[0] = (struct axis){.length = 1, .walls = {WALL_PERIODIC, WALL_PERIODIC}, .spacing = 1};
    for (unsigned given = 0; solver->first_axis + given < AXES; given++)
        if (take_axis(arguments, given, solver, cause) != LK_OK)
            return cause->status;
    return check_size(solver, cause);
}

/* ---- The options ---- */

static lk_status check_reduction(const union value *arguments, const struct solver *solver,
                                 struct cause *cause)
{
    const char *method = method_names[solver->method];
    for (unsigned given = 0; solver->first_axis + given < AXES; given++) {
        const struct axis *axis = &solver->axes[solver->first_axis + given];
        if (axis->walls[0] != WALL_NODE)
            return fail(cause, LK_ERR_ARGUMENT,
                        "%s needs the boundary dirichlet on a node grid, but axis %u is %s on a %s grid: use "
                        "the method transform",
                        method, given, boundary_names[arguments[BOUNDARIES + given].integer],
                        grid_names[arguments[GRID].integer]);
        if (axis->length & (axis->length + 1))
            return fail(cause, LK_ERR_ARGUMENT,
                        "%s needs sides of 2^k - 1, but axis %u has %" PRIu32
                        " points: use the method transform",
                        method, given, axis->length);
        if (axis->length > MOST_REDUCED_SIDE && axis < &solver->axes[AXES - 1])
            return fail(cause, LK_ERR_LIMIT,
                        "%s takes at most %d points on any axis but the last, and axis %u has %" PRIu32
                        ": use the method transform",
                        method, MOST_REDUCED_SIDE, given, axis->length);
    }
    return LK_OK;
}

static lk_status take_options(const union value *arguments, struct solver *solver, union value *properties,
                              struct cause *cause)
{
    uint32_t tile = (uint32_t)arguments[TILE].integer;
    if (tile && tile < LEAST_TILE)
        return fail(cause, LK_ERR_ARGUMENT, "tile is %" PRIu32 ", and must be 0, or from %d to %d", tile,
                    LEAST_TILE, MOST_TILE);
    /* The transform is the faster at every size that both can do. */
    solver->method = arguments[METHOD].integer ? (enum method)arguments[METHOD].integer : METHOD_TRANSFORM;
    if (solver->method != METHOD_TRANSFORM && check_reduction(arguments, solver, cause) != LK_OK)
        return cause->status;
    properties[METHOD_USED].integer = solver->method;
    properties[TRANSFORM_USED].integer =
        choose_ways(solver, (enum transform_way)arguments[TRANSFORM].integer);
    properties[TILE_USED].integer = choose_tile(solver, tile);
    return LK_OK;
}

/* ---- The object ---- */

static bool make_tables(struct maker *maker, struct solver *solver)
{
    for (unsigned i = 0; i < AXES; i++) {
        struct axis *axis = &solver->axes[i];
        bool reduces = solver->method != METHOD_TRANSFORM && axis->length > 1;
        if (i != solver->solved_axis && !(reduces ? axis_make_terms(maker, axis, solver_radix(solver, i))
                                                  : axis_make_transform(maker, axis, solver->real_size)))
            return false;
    }
    return true;
}

static lk_status create(struct maker *maker, const union value *arguments, void *body,
                        union value *properties)
{
    struct solver *solver = body;
    solver->workers = maker->workers;
    solver->work_bytes = maker->workers.arena_bytes - STAGES_BYTES;
    if (take_problem(arguments, solver, maker->cause) ||
        take_options(arguments, solver, properties, maker->cause))
        return maker->cause->status;
    if (!(solver->in_planes ? planes_make_tables : make_tables)(maker, solver))
        return maker->cause->status;
    for (unsigned axis = 0; axis < AXES; axis++)
        solver->wall_values += 2 * solver_wall_points(solver, axis);
    program_measure(solver, &solver->scratch_bytes, &solver->most_stages);

    properties[SCRATCH_BYTES].integer = (int64_t)solver->scratch_bytes;
    properties[BOUNDARY_LENGTH].integer = (int64_t)solver->wall_values;
    properties[TIMES_LENGTH].integer = (int64_t)solver->most_stages * TIME_WORDS;
    properties[SINGULAR].integer = solver->singular;
    return LK_OK;
}

/* A sine in extended precision takes as long as some hundred bytes. A short side may get a matrix of them. */
static uint64_t effort(const union value *arguments)
{
    uint64_t sines = 0,
             most_dense = arguments[TRANSFORM].integer == WAY_DENSE ? MOST_DENSE : MOST_DENSE_UNASKED;
    for (unsigned axis = 0; axis < AXES; axis++) {
        uint64_t side = (uint64_t)arguments[SIDES + axis].integer;
        sines += side * (side <= most_dense ? side : 4);
    }
    return sines * 100;
}

const struct object_type solver_type = {
    .declaration = {"solver", "a Poisson problem, with the tables to solve it", DECLARE_ARGUMENTS(fields),
                    DECLARE_RESULTS(properties_declared)},
    .body_size = sizeof(struct solver),
    .create = create,
    .effort = effort,
};
