#include "tests/kernels/stencil.h"

#include <float.h>
#include <math.h>

size_t stencil_points(const lk_poisson_problem *problem)
{
    return (size_t)(problem->n[0] * problem->n[1] * (problem->n[2] ? problem->n[2] : 1));
}

bool stencil_is_singular(const lk_poisson_problem *problem)
{
    for (int axis = 0; axis < stencil_axes(problem); axis++)
        if (problem->boundary[axis][0] == LK_DIRICHLET || problem->boundary[axis][1] == LK_DIRICHLET)
            return false;
    return problem->shift == 0;
}

double stencil_epsilon(const lk_poisson_problem *problem)
{
    return problem->precision == LK_F32 ? FLT_EPSILON : DBL_EPSILON;
}

bool stencil_next(const lk_poisson_problem *problem, int64_t at[3])
{
    for (int axis = stencil_axes(problem) - 1; axis >= 0; axis--) {
        if (++at[axis] < problem->n[axis])
            return true;
        at[axis] = 0;
    }
    return false;
}

static size_t face_points(const lk_poisson_problem *problem, int axis)
{
    return stencil_points(problem) / (size_t)problem->n[axis];
}

size_t stencil_wall_points(const lk_poisson_problem *problem)
{
    size_t points = 0;
    for (int axis = 0; axis < stencil_axes(problem); axis++)
        points += 2 * face_points(problem, axis);
    return points;
}

size_t stencil_wall_index(const lk_poisson_problem *problem, int axis, int end, const int64_t at[3])
{
    size_t start = (size_t)end * face_points(problem, axis), within = 0;
    for (int other = 0; other < stencil_axes(problem); other++) {
        if (other < axis)
            start += 2 * face_points(problem, other);
        if (other != axis)
            within = within * (size_t)problem->n[other] + (size_t)at[other];
    }
    return start + within;
}

/*
 * The value `inside`, less that of its ghost one step outside the array: forming the ghost first would round
 * a small slope away. `opposite` is at the other end of the line.
 */
static long double drop_to_ghost(const lk_poisson_problem *problem, int axis, int end, long double wall,
                                 long double inside, long double opposite)
{
    if (problem->boundary[axis][end] == LK_PERIODIC)
        return inside - opposite;
    if (problem->boundary[axis][end] == LK_NEUMANN)
        return (end ? -wall : wall) * problem->spacing[axis];
    return (inside - wall) * (problem->grid == LK_NODE_GRID ? 1 : 2);
}

/* (-Laplacian + shift) u at a point. `u` points at that point's value, or is NULL for zeros everywhere. */
static long double apply(const lk_poisson_problem *problem, const double *walls, const double *u,
                         const int64_t at[3])
{
    long double here = u ? *u : 0, sum = problem->shift * here;
    int64_t stride = 1;
    for (int axis = stencil_axes(problem) - 1; axis >= 0; stride *= problem->n[axis--]) {
        int64_t last = problem->n[axis] - 1;
        long double difference = 0, h = problem->spacing[axis];
        for (int end = 0; end < 2; end++) {
            int64_t step = end ? stride : -stride;
            if (at[axis] != end * last) {
                difference += u ? here - u[step] : 0;
                continue;
            }
            long double wall = walls ? walls[stencil_wall_index(problem, axis, end, at)] : 0;
            difference += drop_to_ghost(problem, axis, end, wall, here, u ? u[-step * last] : 0);
        }
        sum += difference / (h * h);
    }
    return sum;
}

static double larger(double norm, long double value)
{
    double size = fabs((double)value);
    return isnan(size) ? INFINITY : size > norm ? size : norm;
}

/* A checkerboard meets every entry of a row with its own sign, and three points a side have every kind of
 * row. */
static double matrix_norm(lk_poisson_problem problem)
{
    for (int axis = 0; axis < 3; axis++)
        problem.n[axis] = problem.n[axis] < 3 ? problem.n[axis] : 3;
    double board[27] = {0}, norm = 0;
    int64_t at[3] = {0};
    for (size_t i = 0; i < stencil_points(&problem); i++, stencil_next(&problem, at))
        board[i] = (at[0] + at[1] + at[2]) % 2 ? -1 : 1;
    for (size_t i = 0; i < stencil_points(&problem); i++, stencil_next(&problem, at))
        norm = larger(norm, apply(&problem, NULL, &board[i], at));
    return norm;
}

struct verdict stencil_judge(const lk_poisson_problem *problem, const double *f, const double *walls,
                             const double *u)
{
    struct verdict verdict = {0};
    size_t points = stencil_points(problem);
    long double f_sum = 0, u_sum = 0;
    int64_t at[3] = {0};
    for (size_t i = 0; i < points; i++, stencil_next(problem, at)) {
        long double from_walls = walls ? -apply(problem, walls, NULL, at) : 0;
        f_sum += f[i] + from_walls;
        u_sum += u[i];
        verdict.f_norm = larger(larger(verdict.f_norm, f[i]), f[i] + from_walls);
        verdict.u_norm = larger(verdict.u_norm, u[i]);
    }
    long double mean = stencil_is_singular(problem) ? f_sum / points : 0;
    double worst = 0, scale = matrix_norm(*problem) * verdict.u_norm + verdict.f_norm;
    for (size_t i = 0; i < points; i++, stencil_next(problem, at))
        worst = larger(worst, apply(problem, walls, &u[i], at) - (f[i] - mean));
    verdict.residual = worst == 0 || isinf(worst) ? worst : worst / (stencil_epsilon(problem) * scale);
    verdict.mean = (double)mean;
    verdict.u_mean = (double)(u_sum / points);
    return verdict;
}
