/* On x86-64 and Arm a long double has the range for every product and square here. */
#include "client/lkctl/residual.h"

#include <float.h>
#include <math.h>

/* What rounding may leave of a constant f once its mean is out, in units of the precision's epsilon. */
enum { MEAN_NOISE = 100 };

struct axis {
    size_t side, stride, wall_starts[2];
    long double step, weight; /* h and 1 / h^2 */
    const lk_boundary *ends;
};

/* One right-hand side. */
struct system {
    const struct problem *problem;
    struct axis axes[MAX_GRID_AXES];
    const double *u, *walls;
};

/* The two sides of one point's equation. */
struct equation {
    long double left, right;
};

static struct system system_of(const struct problem *problem)
{
    struct system system = {.problem = problem};
    for (int axis = 0; axis < problem->axes; axis++) {
        long double step = problem->lk.spacing[axis];
        system.axes[axis] =
            (struct axis){(size_t)problem->lk.n[axis],
                          problem_stride(problem, axis),
                          {problem_wall_start(problem, 2 * axis), problem_wall_start(problem, 2 * axis + 1)},
                          step,
                          1 / (step * step),
                          problem->lk.boundary[axis]};
    }
    return system;
}

/* The ghost point is g on a node grid, 2 g - u on a cell grid, and for a slope u - h g or u + h g. */
static void add_wall(const struct system *system, const struct axis *axis, int end, size_t point,
                     struct equation *equation)
{
    size_t on_wall = point / (axis->stride * axis->side) * axis->stride + point % axis->stride;
    long double given = system->walls ? system->walls[axis->wall_starts[end] + on_wall] : 0;
    if (axis->ends[end] == LK_NEUMANN) {
        equation->right += (end ? given : -given) / axis->step;
        return;
    }
    long double weight = system->problem->lk.grid == LK_CELL_GRID ? 2 * axis->weight : axis->weight;
    equation->left += weight * system->u[point];
    equation->right += weight * given;
}

/* `place` is the point's on this axis. */
static void add_axis(const struct system *system, const struct axis *axis, size_t point, size_t place,
                     struct equation *equation)
{
    for (int end = 0; end < 2; end++) {
        bool outermost = place == (end ? axis->side - 1 : 0);
        if (outermost && axis->ends[end] != LK_PERIODIC) {
            add_wall(system, axis, end, point, equation);
            continue;
        }
        size_t next = outermost ? axis->side - 1 - place : end ? place + 1 : place - 1;
        size_t neighbour = point - place * axis->stride + next * axis->stride;
        equation->left += axis->weight * ((long double)system->u[point] - system->u[neighbour]);
    }
}

/* Of A u - b, of b, of b before the mean was taken out, and of u. */
struct squares {
    long double error, right, given, u;
};

static struct squares sum_squares(const struct system *system, const void *f, size_t first, double mean)
{
    const struct problem *problem = system->problem;
    struct squares sums = {0};
    size_t places[MAX_GRID_AXES] = {0}, points = problem_points(problem);
    for (size_t point = 0; point < points; point++) {
        long double u = system->u[point];
        struct equation equation = {problem->lk.shift * u, problem->lk.precision == LK_F32
                                                               ? ((const float *)f)[first + point]
                                                               : ((const double *)f)[first + point]};
        for (int axis = 0; axis < problem->axes; axis++)
            add_axis(system, &system->axes[axis], point, places[axis], &equation);
        long double right = equation.right - mean, error = equation.left - right;
        sums.error += error * error;
        sums.right += right * right;
        sums.given += equation.right * equation.right;
        sums.u += u * u;
        for (int axis = problem->axes; axis-- > 0 && ++places[axis] == system->axes[axis].side;)
            places[axis] = 0;
    }
    return sums;
}

static struct residual judge(const struct system *system, struct squares sums)
{
    const lk_poisson_problem *lk = &system->problem->lk;
    if (sums.error == 0)
        return (struct residual){0, 0};
    long double a = lk->shift, error = sqrtl(sums.error), b = sqrtl(sums.right), given = sqrtl(sums.given);
    for (int axis = 0; axis < system->problem->axes; axis++)
        a += 4 * system->axes[axis].weight;
    if (b <= MEAN_NOISE * (lk->precision == LK_F32 ? FLT_EPSILON : DBL_EPSILON) * given)
        b = given;
    return (struct residual){(double)(error / b), (double)(error / (a * sqrtl(sums.u) + b))};
}

static double worse(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

struct residual residual_of(const struct problem *problem, const struct solution *solution)
{
    struct system system = system_of(problem);
    struct residual worst = {0, 0};
    const struct array *walls = &solution->walls;
    size_t points = problem_points(problem), set = problem_wall_start(problem, 2 * problem->axes);
    for (size_t i = 0; i < (size_t)problem->lk.count; i++) {
        system.u = solution->u.values + i * points;
        system.walls = walls->length > set ? walls->values + i * set : walls->values;
        double mean = solution->means.length ? solution->means.values[i] : 0;
        struct residual found = judge(&system, sum_squares(&system, solution->f, i * points, mean));
        worst =
            (struct residual){worse(worst.relative, found.relative), worse(worst.backward, found.backward)};
    }
    return worst;
}
