/* What a Poisson plan does with its buffers, and that nothing but the options decides its bits. */
#include <math.h>
#include <stdlib.h>

#include "protocol/element.h"
#include "tests/kernels/steps.h"
#include "tests/kernels/trial.h"

/* One for each way through the solver. */
static const lk_poisson_problem ways[] = {
    {.n = {1, 1}},
    {.n = {45, 70}, .options = {.transform = LK_TRANSFORM_FFT, .tile = 256}},
    {.n = {70, 45}, .precision = LK_F32, .options.transform = LK_TRANSFORM_DENSE},
    {.n = {130, 97}, .boundary = {{NN}, {NN}}},
    {.n = {48, 50}, .boundary = {{PP}, {PP}}, .precision = LK_F32},
    {.n = {5000, 3}, .boundary = {{DN}, {PP}}, .grid = LK_CELL_GRID},
    {.n = {3, 5000}, .boundary = {{NN}, {NN}}},
    {.n = {11, 20, 17}, .boundary = {{PP}, {NN}, {PP}}, .options.tile = 512},
    {.n = {19, 6, 24}, .precision = LK_F32, .shift = 0.5, .options.transform = LK_TRANSFORM_FFT},
    {.n = {63, 31}, .options = {.method = LK_METHOD_BCR2, .tile = 256}},
    {.n = {31, 127}, .precision = LK_F32, .options.method = LK_METHOD_BCR4},
    {.n = {7, 15, 7}, .precision = LK_F32, .options.method = LK_METHOD_BCR2},
    {.n = {15, 7, 15}, .options = {.method = LK_METHOD_BCR4, .tile = 256}},
};

/* Solved once in the plainest way, and checked. */
static struct trial solved(lk_client *client, lk_poisson_problem problem, int64_t count, unsigned data)
{
    problem.count = count;
    struct trial trial = trial_make(problem, data);
    trial_solve(client, &trial);
    trial_check(&trial);
    return trial;
}

static void assert_same_bits(lk_client *client, lk_policy policy, lk_poisson poisson,
                             const struct trial *first)
{
    struct trial again = *first;
    size_t count = (size_t)first->full.count;
    again.u = calloc(first->all_points + count, sizeof(double));
    again.means = again.u + first->all_points;
    trial_run(client, policy, poisson, &again);
    ck_assert_msg(memcmp((void *)again.u, (void *)first->u, first->all_points * sizeof(double)) == 0 &&
                      memcmp((void *)again.means, (void *)first->means, count * sizeof(double)) == 0,
                  "%s: other bits on %s", problem_text(&first->full), policy.partition);
    free(again.u);
}

/* In the trial's precision. The padding and a few elements after the last row hold NaN. */
static void *padded(const struct trial *trial, const double *values, size_t ldf, size_t length)
{
    size_t row = (size_t)trial->full.n[stencil_axes(&trial->full) - 1];
    void *array = malloc(length * sizeof(double));
    memset(array, 0xff, length * sizeof(double));
    for (size_t i = 0; i < trial->all_points; i++) {
        if (trial->full.precision == LK_F32)
            ((float *)array)[i / row * ldf + i % row] = (float)values[i];
        else
            ((double *)array)[i / row * ldf + i % row] = values[i];
    }
    return array;
}

static void check_padding(lk_client *client, const struct trial *trial, lk_place place, size_t padding)
{
    size_t row = (size_t)trial->full.n[stencil_axes(&trial->full) - 1], ldf = row + padding;
    size_t length = trial->all_points / row * ldf + 3;
    void *f = padded(trial, trial->f, ldf, length), *wanted = padded(trial, trial->u, ldf, length);
    lk_poisson poisson = trial_upload(client, trial);
    poisson.f = buffer_new(client, place, trial->full.precision, length, f);
    poisson.ldf = (int64_t)ldf;
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_poisson(client, lk_policy_default(), &poisson, &plan));
    assert_ok(client, lk_run(plan, NULL));
    void *got = buffer_contents(client, poisson.f);
    ck_assert_msg(memcmp(got, wanted, lk_buffer_size(poisson.f)) == 0,
                  "%s: other bits with ldf %zu in %s memory", problem_text(&trial->full), ldf,
                  place_names[place]);
    free(got);
    free(wanted);
    free(f);
}

CLIENT_TEST(padding_is_untouched_and_neither_it_nor_the_place_changes_the_bits, "")
{
    for (size_t i = 0; i < 2 * COUNT(ways); i++) {
        struct trial trial = solved(client, ways[i / 2], 1 + (int64_t)i % 2, SHARED_WALLS);
        size_t odd = 1 + (size_t)trial.full.n[stencil_axes(&trial.full) - 1] % 2;
        for (lk_place place = LK_SHARED; place <= LK_DEVICE; place++) {
            check_padding(client, &trial, place, 0);
            check_padding(client, &trial, place, odd);
        }
        trial_free(&trial);
    }
}

CLIENT_TEST(several_right_hand_sides_share_their_walls_or_have_their_own, "")
{
    for (size_t i = 0; i < COUNT(ways); i++) {
        lk_poisson_problem problem = ways[i];
        problem.count = 3;
        check_problem(client, problem, SMOOTH | SHARED_WALLS);
        problem.count = 4;
        check_problem(client, problem, SEPARATE_WALLS);
    }
    for (unsigned kind = 0; kind < WALL_KINDS; kind++)
        check_problem(client, with_walls((lk_poisson_problem){.n = {3, 5}, .count = 1001}, kind),
                      SEPARATE_WALLS);
}

CLIENT_TEST(nan_in_one_right_hand_side_spoils_neither_the_others_nor_the_next_job, "")
{
    for (size_t i = 0; i < COUNT(ways); i++) {
        lk_poisson_problem problem = ways[i];
        problem.count = 3;
        struct trial trial = trial_make(problem, NOISE);
        lk_poisson poisson = trial_upload(client, &trial);
        poisson.scratch =
            buffer_new(client, LK_DEVICE, LK_BYTES, lk_solver_scratch_size(poisson.solver), NULL);
        size_t spot = trial.points + trial.points / 2;
        trial.f[spot] = NAN;
        trial_run(client, lk_policy_default(), poisson, &trial);
        ck_assert(isnan(trial.u[spot]));
        trial_check_one(&trial, 0);
        trial_check_one(&trial, 2);

        trial.f[spot] = 0;
        trial_run(client, lk_policy_default(), poisson, &trial);
        trial_check(&trial);
        trial_free(&trial);
    }
}

CLIENT_TEST(each_job_reads_the_walls_afresh, "")
{
    struct trial trial =
        trial_make((lk_poisson_problem){.n = {9, 14}, .boundary = {{DD}, {NN}}}, SHARED_WALLS);
    lk_poisson poisson = trial_upload(client, &trial);
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_poisson(client, lk_policy_default(), &poisson, &plan));
    for (size_t job = 0; job < 3; job++) {
        trial.walls[17 * job] += 5;
        assert_ok(client, lk_buffer_write(poisson.boundary_values, 0, trial.walls,
                                          lk_buffer_size(poisson.boundary_values)));
        memcpy(trial.u, trial.f, trial.points * sizeof(double));
        assert_ok(client, lk_poisson_solve(plan, LK_F64, trial.u, NULL));
        trial_check(&trial);
    }
    trial_free(&trial);
}

CLIENT_TEST(same_bits_on_1_3_and_8_sms, "--partition one=1 --partition three=3 --sms 12")
{
    for (size_t i = 0; i < COUNT(ways); i++) {
        struct trial trial = solved(client, ways[i], 2, SEPARATE_WALLS);
        lk_poisson poisson = trial_upload(client, &trial);
        assert_same_bits(client, policy_on("one"), poisson, &trial);
        assert_same_bits(client, policy_on("three"), poisson, &trial);
        trial_free(&trial);
    }
}

/* The scratch starts as NaN, and what follows the part that was asked for must stay so. */
static void check_scratch(lk_client *client, const struct trial *trial, lk_poisson poisson)
{
    enum { BEYOND = 64 };
    size_t size = lk_solver_scratch_size(poisson.solver);
    char *nans = malloc(size + BEYOND);
    memset(nans, 0xff, size + BEYOND);
    poisson.scratch = buffer_new(client, LK_DEVICE, LK_U8, size + BEYOND, nans);
    assert_same_bits(client, lk_policy_default(), poisson, trial);
    char *after = buffer_contents(client, poisson.scratch);
    ck_assert_mem_eq(after + size, nans, BEYOND);
    free(after);
    free(nans);
}

CLIENT_TEST(callers_scratch_gives_the_same_bits_unless_it_is_too_small, "")
{
    int refused = 0;
    for (size_t i = 0; i < COUNT(ways); i++) {
        struct trial trial = solved(client, ways[i], 2, NOISE);
        lk_poisson poisson = trial_upload(client, &trial);
        check_scratch(client, &trial, poisson);
        trial_free(&trial);
        size_t size = lk_solver_scratch_size(poisson.solver);
        if (!size)
            continue;
        lk_plan *plan = NULL;
        poisson.scratch = buffer_new(client, LK_DEVICE, LK_BYTES, size - 1, NULL);
        assert_refused(client, lk_plan_poisson(client, lk_policy_default(), &poisson, &plan), LK_ERR_ARGUMENT,
                       "scratch");
        refused++;
    }
    ck_assert_int_gt(refused, 0);
}

CLIENT_TEST(scratch_is_at_most_twice_the_grid, "")
{
    static const lk_poisson_problem problems[] = {
        {.n = {255, 255}},    {.n = {4095, 4095}},  {.n = {255, 255, 255}}, {.n = {3, 3, 32767}},
        {.n = {3, 7, 32767}}, {.n = {7, 7, 32767}}, {.n = {3, 32767}}};
    for (size_t i = 0; i < 2 * COUNT(problems); i++) {
        lk_poisson_problem problem = problems[i / 2];
        problem.precision = i % 2 ? LK_F32 : LK_F64;
        for (lk_method method = LK_METHOD_AUTO; method <= LK_METHOD_BCR4; method++) {
            problem.options.method = method;
            lk_solver *solver = NULL;
            assert_ok(client, lk_solver_create(client, &problem, &solver));
            size_t size = lk_solver_scratch_size(solver);
            ck_assert_msg(size <= 2 * stencil_points(&problem) * element_size(problem.precision),
                          "%s: %zu bytes of scratch", problem_text(&problem), size);
            lk_solver_free(solver);
        }
    }
}

/* All the phases' names, for the caller to free. */
static char *timed_phases(lk_client *client, lk_poisson_problem problem)
{
    struct trial trial = solved(client, problem, 1, SHARED_WALLS);
    lk_poisson poisson = trial_upload(client, &trial);
    size_t room = lk_solver_times_length(poisson.solver), count = 0;
    poisson.times = buffer_new(client, LK_DEVICE, LK_I64, room, NULL);
    double began = seconds_now();
    assert_same_bits(client, lk_policy_default(), poisson, &trial);
    double whole_us = 1e6 * (seconds_now() - began), sum_us = 0;

    lk_phase_time *phases = calloc(room, sizeof *phases);
    char *names = calloc(room, sizeof phases->name), *end = names;
    assert_ok(client, lk_poisson_times(poisson.times, phases, room, &count));
    for (size_t i = 0; i < count; i++) {
        ck_assert(*phases[i].name && phases[i].tiles > 0);
        sum_us += phases[i].us;
        end = stpcpy(stpcpy(end, phases[i].name), ", ");
    }
    /* However slow the machine, the phases lie within the call. */
    ck_assert_msg(sum_us > 0 && sum_us <= whole_us, "%s: %g us in all, of %g", names, sum_us, whole_us);
    free(phases);
    trial_free(&trial);
    return names;
}

CLIENT_TEST(times_name_the_phases_in_order_and_change_no_bits, "")
{
    for (size_t i = 1; i < COUNT(ways); i++) {
        char *names = timed_phases(client, ways[i]);
        bool bcr = ways[i].options.method >= LK_METHOD_BCR2;
        const char *forth = bcr ? "reduction" : "transform",
                   *back = bcr ? "back substitution" : "inverse transform";
        /* A small grid in planes goes there and back in one. */
        if (!bcr && !strstr(names, forth))
            forth = back = "products";
        assert_contains(names, "boundary");
        assert_contains(strstr(names, "boundary"), forth);
        assert_contains(strstr(names, forth), back);
        free(names);
    }
}

/* The tiles of a square grid's first phase. With f on the device, that is the transform. */
static int64_t transform_tiles(lk_client *client, int64_t side, lk_solver_options options)
{
    lk_poisson poisson = {0};
    lk_plan *plan = NULL;
    lk_phase_time first;
    size_t count = 0;
    assert_ok(client, lk_solver_create(client, &(lk_poisson_problem){{side, side}, .options = options},
                                       &poisson.solver));
    poisson.f = buffer_new(client, LK_DEVICE, LK_F64, (size_t)(side * side), NULL);
    poisson.times = buffer_new(client, LK_DEVICE, LK_I64, lk_solver_times_length(poisson.solver), NULL);
    assert_ok(client, lk_plan_poisson(client, lk_policy_default(), &poisson, &plan));
    assert_ok(client, lk_run(plan, NULL));
    assert_ok(client, lk_poisson_times(poisson.times, &first, 1, &count));
    ck_assert_str_eq(first.name, "transform");
    return first.tiles;
}

CLIENT_TEST(dear_points_make_smaller_tiles_than_were_asked_for, "")
{
    /* A side of 256 points has 257 steps, which is a prime. */
    lk_solver_options options = {LK_METHOD_TRANSFORM, LK_TRANSFORM_FFT, .tile = 32768};
    int64_t smooth = transform_tiles(client, 255, options), prime = transform_tiles(client, 256, options);
    ck_assert_int_ge(prime, 3 * smooth);
}

/* As planes, these would be more tiles than a phase can have. */
CLIENT_TEST(very_many_tiny_grids_are_not_solved_in_planes, "")
{
    lk_poisson_problem problem = {{1, 64, 1}, 1 << 18, LK_F32, .options.transform = LK_TRANSFORM_DENSE};
    lk_poisson poisson = {0};
    lk_plan *plan = NULL;
    assert_ok(client, lk_solver_create(client, &problem, &poisson.solver));
    assert_ok(client, lk_buffer_create_typed(client, LK_DEVICE, LK_F32, 64 << 18, &poisson.f));
    assert_ok(client, lk_plan_poisson(client, lk_policy_default(), &poisson, &plan));
}

/* Most workers get no tile for hundreds of these phases, and must not take what they kept for the new one's.
 */
CLIENT_TEST(idle_workers_rejoin_a_solve_of_many_phases, "")
{
    enum { SIDE = 127, POINTS = SIDE * SIDE * 3, JOBS = 400 };
    lk_poisson_problem problem = {{SIDE, SIDE, 3}, .options.method = LK_METHOD_BCR2};
    lk_solver *solver = NULL;
    assert_ok(client, lk_solver_create(client, &problem, &solver));
    lk_buffer *y = buffer_new(client, LK_DEVICE, LK_F64, POINTS, NULL);
    lk_plan *plan =
        chain_plan(client, lk_policy_default(),
                   STEPS(LK_STEP("fill", BUFFER(y), lk_arg_real("value", 1)),
                         LK_STEP("poisson", lk_arg_solver("solver", solver), lk_arg_buffer("f", y)),
                         LK_STEP("dot", lk_arg_buffer("x", y), BUFFER(y))));
    double first = run_patiently(client, plan).results[0].real;
    ck_assert_double_gt(first, 0);
    for (int job = 1; job < JOBS; job++)
        ck_assert_double_eq(run_patiently(client, plan).results[0].real, first);
}

SUITE(poisson_plans)
{
    suite_add(padding_is_untouched_and_neither_it_nor_the_place_changes_the_bits, EACH_BACKEND);
    suite_add(several_right_hand_sides_share_their_walls_or_have_their_own, EACH_BACKEND);
    suite_add(nan_in_one_right_hand_side_spoils_neither_the_others_nor_the_next_job, EACH_BACKEND);
    suite_add(each_job_reads_the_walls_afresh, EACH_BACKEND);
    suite_add(same_bits_on_1_3_and_8_sms, EACH_BACKEND);
    suite_add(callers_scratch_gives_the_same_bits_unless_it_is_too_small, EACH_BACKEND);
    suite_add(dear_points_make_smaller_tiles_than_were_asked_for, EACH_BACKEND);
    suite_add(very_many_tiny_grids_are_not_solved_in_planes, EACH_BACKEND);
    suite_add(scratch_is_at_most_twice_the_grid, EACH_BACKEND);
    suite_add(idle_workers_rejoin_a_solve_of_many_phases, GPU_ONLY);
    suite_add(times_name_the_phases_in_order_and_change_no_bits, EACH_BACKEND);
}
