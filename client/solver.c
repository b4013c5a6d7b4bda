/* Poisson solvers. */
#include "client/choices.h"
#include "client/client.h"
#include "protocol/element.h"

struct lk_solver {
    struct held held;
    struct rows rows;
    lk_solver_options options;
    size_t scratch_size, boundary_length, times_length;
    bool singular;
};

static lk_status check_choice(struct cause *cause, const char *name, int value, int last, const char *type)
{
    if (value >= 0 && value <= last)
        return LK_OK;
    return fail(cause, LK_ERR_ARGUMENT, "%s is %d, which is no %s", name, value, type);
}

static lk_status check_axis(struct cause *cause, int axis, const lk_boundary ends[2])
{
    for (int end = 0; end < 2; end++)
        if ((unsigned)ends[end] > LK_PERIODIC)
            return fail(cause, LK_ERR_ARGUMENT, "boundary[%d][%d] is %d, which is no lk_boundary", axis, end,
                        (int)ends[end]);
    if ((ends[0] == LK_PERIODIC) != (ends[1] == LK_PERIODIC))
        return fail(cause, LK_ERR_ARGUMENT, "axis %d is periodic at one end only: make it so at both", axis);
    return LK_OK;
}

/* Only what has no name to travel by. The daemon checks the rest. */
static lk_status check(struct cause *cause, const lk_poisson_problem *problem)
{
    const lk_solver_options *options = &problem->options;
    if (problem->precision != LK_F32 && problem->precision != LK_F64)
        return fail(cause, LK_ERR_ARGUMENT, "precision must be LK_F32 or LK_F64");
    if (check_choice(cause, "grid", (int)problem->grid, LK_CELL_GRID, "lk_grid") ||
        check_choice(cause, "method", (int)options->method, LK_METHOD_BCR4, "lk_method") ||
        check_choice(cause, "transform", (int)options->transform, LK_TRANSFORM_DENSE, "lk_transform"))
        return cause->status;
    lk_status status = LK_OK;
    for (int axis = 0; status == LK_OK && axis < 3; axis++)
        status = check_axis(cause, axis, problem->boundary[axis]);
    return status;
}

static lk_poisson_problem with_defaults(lk_poisson_problem problem)
{
    if (!problem.count)
        problem.count = 1;
    if (!problem.precision)
        problem.precision = LK_F64;
    if (!problem.n[2]) {
        problem.spacing[2] = 0;
        problem.boundary[2][0] = problem.boundary[2][1] = LK_DIRICHLET;
    }
    for (int axis = 0; axis < 3; axis++)
        if (problem.spacing[axis] == 0)
            problem.spacing[axis] = 1;
    return problem;
}

static const char *ends_name(const lk_boundary ends[2])
{
    if (ends[0] == ends[1])
        return boundary_names[ends[0]];
    return ends[0] == LK_DIRICHLET ? "dirichlet:neumann" : "neumann:dirichlet";
}

static lk_status create(lk_client *client, const lk_poisson_problem *problem, const msgpack_object **reply)
{
    lk_arg args[] = {lk_arg_integer("n0", problem->n[0]),
                     lk_arg_integer("n1", problem->n[1]),
                     lk_arg_integer("n2", problem->n[2]),
                     lk_arg_integer("count", problem->count),
                     lk_arg_text("precision", element_names[problem->precision]),
                     lk_arg_real("h0", problem->spacing[0]),
                     lk_arg_real("h1", problem->spacing[1]),
                     lk_arg_real("h2", problem->spacing[2]),
                     lk_arg_real("shift", problem->shift),
                     lk_arg_text("boundary0", ends_name(problem->boundary[0])),
                     lk_arg_text("boundary1", ends_name(problem->boundary[1])),
                     lk_arg_text("boundary2", ends_name(problem->boundary[2])),
                     lk_arg_text("grid", grid_names[problem->grid]),
                     lk_arg_text("method", method_names[problem->options.method]),
                     lk_arg_text("transform", transform_names[problem->options.transform]),
                     lk_arg_integer("tile", problem->options.tile)};
    return object_create(client, "solver", args, sizeof args / sizeof *args, reply);
}

/* For a problem that the daemon has accepted, so nothing overflows. */
static struct rows rows_of(const lk_poisson_problem *problem)
{
    const int64_t *n = problem->n;
    size_t length = (size_t)(n[2] ? n[2] : n[1]);
    return (struct rows){problem->precision, (size_t)(problem->count * n[0] * (n[2] ? n[1] : 1)), length,
                         length};
}

static void read_properties(lk_solver *solver, const msgpack_object *reply)
{
    solver->options.method = (lk_method)object_choice(reply, "method", method_names);
    solver->options.transform = (lk_transform)object_choice(reply, "transform", transform_names);
    solver->options.tile = object_integer(reply, "tile");
    solver->scratch_size = (size_t)object_integer(reply, "scratch_bytes");
    solver->boundary_length = (size_t)object_integer(reply, "boundary_length");
    solver->times_length = (size_t)object_integer(reply, "times_length");
    solver->singular = object_choice(reply, "singular", no_yes_names) > 0;
}

lk_status lk_solver_create(lk_client *client, const lk_poisson_problem *problem, lk_solver **solver)
{
    *solver = NULL;
    lk_poisson_problem full = with_defaults(*problem);
    const msgpack_object *reply = NULL;
    void *held = NULL;
    lk_status status;
    if ((status = check(&client->cause, &full)) || (status = create(client, &full, &reply)) ||
        (status = held_adopt(client, reply, sizeof(lk_solver), &held)))
        return status;
    *solver = held;
    (*solver)->rows = rows_of(&full);
    read_properties(*solver, reply);
    return LK_OK;
}

void lk_solver_free(lk_solver *solver)
{
    held_free((struct held *)solver);
}

struct rows solver_rows(const lk_solver *solver)
{
    return solver->rows;
}

lk_solver_options lk_solver_get_options(const lk_solver *solver)
{
    return solver->options;
}

size_t lk_solver_scratch_size(const lk_solver *solver)
{
    return solver->scratch_size;
}

size_t lk_solver_boundary_length(const lk_solver *solver)
{
    return solver->boundary_length;
}

size_t lk_solver_times_length(const lk_solver *solver)
{
    return solver->times_length;
}

bool lk_solver_is_singular(const lk_solver *solver)
{
    return solver->singular;
}
