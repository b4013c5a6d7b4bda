/* Poisson problems whose answers are known without the stencil. */
#include <math.h>

#include "tests/kernels/trial.h"

CLIENT_TEST(defaults_give_the_five_and_seven_point_systems, "")
{
    for (lk_method method = LK_METHOD_AUTO; method <= LK_METHOD_BCR4; method++) {
        /* 4 u - (four neighbours) and 6 u - (six neighbours), of u = 1, 2, 3 and so on. */
        double square[] = {-2, -1, 4, 3, 0, 7, 16, 11, 22}, line[] = {4, 8, 16};
        lk_poisson_problem flat = {.n = {3, 3}, .options.method = method};
        lk_poisson_problem solid = {.n = {1, 3, 1}, .options.method = method};
        assert_ok(client, lk_poisson_once(client, lk_policy_default(), &flat, square, 0, NULL));
        assert_ok(client, lk_poisson_once(client, lk_policy_default(), &solid, line, 0, NULL));
        for (int i = 0; i < 9; i++)
            ck_assert_double_eq_tol(square[i], i + 1, 1e-13);
        for (int i = 0; i < 3; i++)
            ck_assert_double_eq_tol(line[i], i + 1, 1e-13);
    }
}

/* The manufactured u is a product of one wave for each axis, in a box with these sides. */
static const double box[3] = {1, 1.5, 0.75};

static double wave_number(const lk_poisson_problem *problem, int axis)
{
    return (problem->boundary[axis][0] == LK_PERIODIC ? 2 * M_PI : 2 + 0.3 * axis) / box[axis];
}

/* u at `x`, or its slope along `slope_axis` unless that is -1. */
static double exact(const lk_poisson_problem *problem, const double x[3], int slope_axis)
{
    double product = 1;
    for (int axis = 0; axis < stencil_axes(problem); axis++) {
        double k = wave_number(problem, axis), angle = k * x[axis] + 0.4;
        product *= axis == slope_axis ? k * cos(angle) : sin(angle);
    }
    return product;
}

/* In steps, from an end of the array to its wall. */
static double wall_gap(const lk_poisson_problem *problem, int axis)
{
    return problem->grid == LK_NODE_GRID && problem->boundary[axis][0] == LK_DIRICHLET ? 1 : 0.5;
}

static void locate(const lk_poisson_problem *problem, const int64_t at[3], double x[3])
{
    for (int axis = 0; axis < stencil_axes(problem); axis++)
        x[axis] = (at[axis] + wall_gap(problem, axis)) * problem->spacing[axis];
}

static void manufacture_walls(const lk_poisson_problem *problem, const int64_t at[3], double *walls)
{
    for (int axis = 0; axis < stencil_axes(problem); axis++) {
        for (int end = 0; end < 2; end++) {
            if (at[axis] != end * (problem->n[axis] - 1))
                continue;
            double x[3] = {0};
            locate(problem, at, x);
            x[axis] = end * box[axis];
            walls[stencil_wall_index(problem, axis, end, at)] =
                exact(problem, x, problem->boundary[axis][end] == LK_NEUMANN ? axis : -1);
        }
    }
}

static struct trial manufacture(lk_poisson_problem problem)
{
    double eigenvalue = problem.shift, x[3] = {0};
    for (int axis = 0; axis < stencil_axes(&problem); axis++) {
        problem.spacing[axis] = box[axis] / (problem.n[axis] - 1 + 2 * wall_gap(&problem, axis));
        eigenvalue += pow(wave_number(&problem, axis), 2);
    }
    struct trial trial = trial_make(problem, SHARED_WALLS);
    int64_t at[3] = {0};
    for (size_t i = 0; i < trial.points; i++, stencil_next(&problem, at)) {
        locate(&problem, at, x);
        trial.f[i] = eigenvalue * exact(&problem, x, -1);
        manufacture_walls(&problem, at, trial.walls);
    }
    return trial;
}

/* The largest error, over the square of the spacing. A singular problem's u is known up to a constant. */
static double error_constant(lk_client *client, lk_poisson_problem problem, int axes, int64_t side)
{
    for (int axis = 0; axis < axes; axis++)
        problem.n[axis] = side;
    struct trial trial = manufacture(problem);
    trial_solve(client, &trial);
    trial_check(&trial);
    double least = INFINITY, most = -INFINITY, x[3] = {0};
    int64_t at[3] = {0};
    for (size_t i = 0; i < trial.points; i++, stencil_next(&problem, at)) {
        locate(&trial.full, at, x);
        double error = trial.u[i] - exact(&trial.full, x, -1);
        least = fmin(least, error);
        most = fmax(most, error);
    }
    trial_free(&trial);
    double error = stencil_is_singular(&problem) ? (most - least) / 2 : fmax(most, -least);
    return error / pow(trial.full.spacing[0], 2);
}

/* At first order the constant would double with the side. */
static void check_order(lk_client *client, lk_poisson_problem problem)
{
    for (int variant = 0; variant < 4; variant++) {
        int axes = 2 + variant / 2;
        problem.precision = variant % 2 ? LK_F32 : LK_F64;
        double coarse = error_constant(client, problem, axes, 15),
               fine = error_constant(client, problem, axes, 31);
        ck_assert_msg(fine < 10 && fabs(fine / coarse - 1) < 0.1, "%d axes, %s: errors of %g and %g h^2",
                      axes, problem_text(&problem), coarse, fine);
    }
}

CLIENT_TEST(manufactured_solution_converges_at_second_order, "")
{
    static const lk_poisson_problem others[] = {
        {.boundary = {{PP}, {ND}, {NN}}, .grid = LK_CELL_GRID}, {.boundary = {{NN}, {DD}, {PP}}},
        {.boundary = {{NN}, {NN}, {NN}}, .shift = 2.5},         {.options.method = LK_METHOD_BCR2},
        {.options.method = LK_METHOD_BCR4, .shift = 2.5},
    };
    for (unsigned kind = 0; kind < WALL_KINDS; kind++)
        check_order(client, with_walls((lk_poisson_problem){.options.method = LK_METHOD_TRANSFORM}, kind));
    for (size_t i = 0; i < COUNT(others); i++)
        check_order(client, others[i]);
}

CLIENT_TEST(constant_f_of_a_singular_problem_is_all_mean, "")
{
    static const lk_poisson_problem problems[] = {
        {.n = {1, 1}, .boundary = {{NN}, {PP}}},
        {.n = {20, 13}, .boundary = {{NN}, {NN}}},
        {.n = {16, 11}, .boundary = {{PP}, {PP}}, .precision = LK_F32},
        {.n = {7, 12, 9}, .boundary = {{PP}, {NN}, {PP}}, .grid = LK_CELL_GRID},
    };
    for (size_t p = 0; p < COUNT(problems); p++) {
        struct trial trial = trial_make(problems[p], NOISE);
        for (size_t i = 0; i < trial.points; i++)
            trial.f[i] = -2.5;
        trial_solve(client, &trial);
        /* A solve magnifies what rounding leaves of f by less than the square of the side. */
        double slack = 10 * 2.5 * stencil_epsilon(&trial.full);
        ck_assert_double_eq_tol(trial.means[0], -2.5, slack);
        for (size_t i = 0; i < trial.points; i++)
            ck_assert_double_eq_tol(trial.u[i], 0, 20 * 20 * slack);
        trial_free(&trial);
    }
}

/* By the divergence theorem the mean is that of f, plus the slopes' outward flux over the area. */
CLIENT_TEST(mean_includes_the_flux_through_the_walls, "")
{
    lk_poisson_problem channel = {.n = {4, 5}, .spacing = {0.5, 3}, .boundary = {{NN}, {PP}}};
    struct trial trial = trial_make(channel, SHARED_WALLS);
    for (size_t i = 0; i < trial.points; i++)
        trial.f[i] = 7;
    for (int i = 0; i < 18; i++)
        trial.walls[i] = i < 5 ? 1 : i < 10 ? 4 : NAN; /* a periodic axis's are ignored */
    trial_solve(client, &trial);
    ck_assert_double_eq_tol(trial.means[0], 7 + (4 - 1) / (4 * 0.5), 1e-13);
    trial_check(&trial);
    trial_free(&trial);
}

/* Added one after another, like values round the same way each time. */
CLIENT_TEST(means_of_long_lines_do_not_drift, "")
{
    lk_poisson_problem line = {.n = {1, 2048}, .boundary = {{NN}, {NN}}};
    struct trial trial = trial_make(line, NOISE);
    for (size_t i = 0; i < trial.points; i++)
        trial.f[i] = 0.1;
    trial_solve(client, &trial);
    trial_check(&trial);
    trial_free(&trial);

    line.n[1] = 8192;
    check_problem(client, line, SMOOTH);
}

SUITE(poisson_known)
{
    suite_add(defaults_give_the_five_and_seven_point_systems, EACH_BACKEND);
    suite_add(manufactured_solution_converges_at_second_order, EACH_BACKEND);
    suite_add(constant_f_of_a_singular_problem_is_all_mean, EACH_BACKEND);
    suite_add(mean_includes_the_flux_through_the_walls, EACH_BACKEND);
    suite_add(means_of_long_lines_do_not_drift, EACH_BACKEND);
}
