#include "tests/kernels/trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/choices.h"

lk_poisson_problem with_walls(lk_poisson_problem problem, unsigned kind)
{
    static const struct {
        lk_grid grid;
        lk_boundary ends[2];
    } kinds[WALL_KINDS] = {{LK_NODE_GRID, {DD}}, {LK_NODE_GRID, {NN}}, {LK_NODE_GRID, {PP}},
                           {LK_CELL_GRID, {DD}}, {LK_CELL_GRID, {DN}}, {LK_CELL_GRID, {ND}}};
    problem.grid = kinds[kind].grid;
    for (int axis = 0; axis < 3; axis++)
        memcpy(problem.boundary[axis], kinds[kind].ends, sizeof kinds[kind].ends);
    return problem;
}

const char *problem_text(const lk_poisson_problem *problem)
{
    static char text[320];
    const lk_boundary(*ends)[2] = problem->boundary;
    snprintf(text, sizeof text,
             "%ld of %ldx%ldx%ld in %s, %s grid %c%c %c%c %c%c, h %g %g %g, shift %g, %s %s tile %ld",
             (long)problem->count, (long)problem->n[0], (long)problem->n[1], (long)problem->n[2],
             problem->precision == LK_F32 ? "f32" : "f64", grid_names[problem->grid], "DNP"[ends[0][0]],
             "DNP"[ends[0][1]], "DNP"[ends[1][0]], "DNP"[ends[1][1]], "DNP"[ends[2][0]], "DNP"[ends[2][1]],
             problem -> spacing[0], problem -> spacing[1], problem -> spacing[2], problem -> shift,
             method_names[problem->options.method], transform_names[problem->options.transform],
             (long)problem -> options.tile);
    return text;
}

static double *doubles(size_t length)
{
    double *values = calloc(length, sizeof *values);
    ck_assert_ptr_nonnull(values);
    return values;
}

static double rounded(double value, lk_element precision)
{
    return precision == LK_F32 ? (float)value : value;
}

static double *noise(size_t length, lk_element precision, unsigned short seed)
{
    unsigned short state[3] = {seed, 17, 19};
    double *values = doubles(length);
    for (size_t i = 0; i < length; i++)
        values[i] = rounded(2 * erand48(state) - 1, precision);
    return values;
}

/* Mostly the lowest modes, which a solve magnifies most. It has no symmetry, and a mean. */
static double *smooth(const struct trial *trial)
{
    const int64_t *n = trial->full.n;
    double *values = doubles(trial->all_points);
    int64_t at[3] = {0};
    for (size_t i = 0; i < trial->all_points; i++, stencil_next(&trial->full, at)) {
        size_t index = i / trial->points;
        double x = (at[0] + 0.5) / n[0], y = (at[1] + 0.5) / n[1], z = n[2] ? (at[2] + 0.5) / n[2] : 0;
        values[i] = rounded((0.3 + x * x) * (1 + (double)index - y / 2) + z * (x - y), trial->full.precision);
    }
    return values;
}

struct trial trial_make(lk_poisson_problem problem, unsigned data)
{
    struct trial trial = {.problem = problem, .full = problem, .points = stencil_points(&problem)};
    lk_poisson_problem *full = &trial.full;
    full->count = full->count ? full->count : 1;
    full->precision = full->precision ? full->precision : LK_F64;
    for (int axis = 0; axis < 3; axis++)
        full->spacing[axis] = full->spacing[axis] != 0 ? full->spacing[axis] : 1;
    trial.all_points = (size_t)full->count * trial.points;
    trial.wall_sets = data & SEPARATE_WALLS ? (size_t)full->count : data & SHARED_WALLS ? 1 : 0;
    trial.f = data & SMOOTH ? smooth(&trial) : noise(trial.all_points, full->precision, 1);
    trial.walls =
        trial.wall_sets ? noise(trial.wall_sets * stencil_wall_points(full), full->precision, 2) : NULL;
    trial.u = doubles(trial.all_points);
    trial.means = doubles((size_t)full->count);
    return trial;
}

void trial_free(struct trial *trial)
{
    free(trial->f);
    free(trial->walls);
    free(trial->u);
    free(trial->means);
}

static lk_buffer *upload_walls(lk_client *client, const struct trial *trial)
{
    size_t length = trial->wall_sets * stencil_wall_points(&trial->full);
    if (trial->full.precision == LK_F64)
        return buffer_new(client, LK_DEVICE, LK_F64, length, trial->walls);
    lk_buffer *buffer = buffer_new(client, LK_SHARED, LK_F32, length, NULL);
    float *floats = lk_buffer_data(buffer);
    for (size_t i = 0; i < length; i++)
        floats[i] = (float)trial->walls[i];
    return buffer;
}

/* Unlike ck_assert_msg(), it costs nothing when it holds, and a sweep has many thousands. */
#define require(trial, condition, format, ...)                                      \
    do {                                                                            \
        if (!(condition))                                                           \
            ck_abort_msg("%s: " format, problem_text(&(trial)->full), __VA_ARGS__); \
    } while (0)

lk_poisson trial_upload(lk_client *client, const struct trial *trial)
{
    lk_poisson poisson = {.boundary_values = trial->walls ? upload_walls(client, trial) : NULL};
    require(trial, lk_solver_create(client, &trial->problem, &poisson.solver) == LK_OK, "%s",
            lk_last_error(client));
    size_t wall_points = lk_solver_boundary_length(poisson.solver);
    require(trial, wall_points == stencil_wall_points(&trial->full), "%zu boundary values", wall_points);
    bool singular = lk_solver_is_singular(poisson.solver);
    require(trial, singular == stencil_is_singular(&trial->full), "singular is %d", singular);
    return poisson;
}

void trial_run(lk_client *client, lk_policy policy, lk_poisson poisson, struct trial *trial)
{
    size_t count = (size_t)trial->full.count;
    /* Not zeros, so that a mean that is never written shows. */
    memset(trial->means, 0xff, count * sizeof(double));
    poisson.means = count > 1 ? buffer_new(client, LK_SHARED, LK_F64, count, trial->means) : NULL;
    memcpy(trial->u, trial->f, trial->all_points * sizeof(double));
    lk_plan *plan = NULL;
    lk_completion completion;
    require(trial, lk_plan_poisson(client, policy, &poisson, &plan) == LK_OK, "%s", lk_last_error(client));
    require(trial, lk_poisson_solve(plan, LK_F64, trial->u, &completion) == LK_OK, "%s",
            lk_last_error(client));
    double first = trial->means[0] = completion.results[0].real;
    if (poisson.means)
        assert_ok(client, lk_buffer_read(poisson.means, 0, trial->means, count * sizeof(double)));
    require(trial, first == trial->means[0] || (isnan(first) && isnan(trial->means[0])),
            "the result is %g, but the first mean %g", first, trial->means[0]);
    lk_plan_free(plan);
    lk_buffer_free(poisson.means);
}

void trial_solve(lk_client *client, struct trial *trial)
{
    lk_poisson poisson = trial_upload(client, trial);
    trial_run(client, lk_policy_default(), poisson, trial);
    lk_buffer_free(poisson.boundary_values);
    lk_solver_free(poisson.solver);
}

void trial_check_one(const struct trial *trial, size_t index)
{
    const lk_poisson_problem *problem = &trial->full;
    size_t start = index * trial->points, set = trial->wall_sets > 1 ? index : 0;
    const double *walls = trial->walls ? trial->walls + set * stencil_wall_points(problem) : NULL;
    struct verdict verdict = stencil_judge(problem, trial->f + start, walls, trial->u + start);
    int bound = problem->options.method >= LK_METHOD_BCR2 ? BCR_BOUND : TRANSFORM_BOUND;
    require(trial, verdict.residual <= bound, "number %zu has a residual of %g epsilon", index,
            verdict.residual);

    bool singular = stencil_is_singular(problem);
    double slack = TRANSFORM_BOUND * stencil_epsilon(problem);
    require(trial, fabs(trial->means[index] - verdict.mean) <= (singular ? slack * verdict.f_norm : 0),
            "number %zu has the mean %.17g, not %.17g", index, trial->means[index], verdict.mean);
    require(trial, !singular || fabs(verdict.u_mean) <= slack * verdict.u_norm,
            "number %zu has a u of up to %g whose mean is %g", index, verdict.u_norm, verdict.u_mean);
}

void trial_check(const struct trial *trial)
{
    for (size_t index = 0; index < (size_t)trial->full.count; index++)
        trial_check_one(trial, index);
}

void check_problem(lk_client *client, lk_poisson_problem problem, unsigned data)
{
    struct trial trial = trial_make(problem, data);
    trial_solve(client, &trial);
    trial_check(&trial);
    trial_free(&trial);
}
