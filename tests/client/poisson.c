/* Poisson plans as liblk's user meets them: host arrays, lifetimes, times and refusals. */
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "protocol/element.h"
#include "tests/kernels/sample.h"
#include "tests/kernels/trial.h"

enum { ROWS = 6, ROW = 5, LDF = 7, SPAN = (ROWS - 1) * LDF + ROW, HOST_PADDING = -77, BUFFER_PADDING = 33 };

static const lk_poisson_problem small = {.n = {ROWS, ROW}};

static void put(void *array, lk_element element, size_t i, double value)
{
    if (element == LK_F32)
        ((float *)array)[i] = (float)value;
    else
        ((double *)array)[i] = value;
}

static double solution(int i, int j)
{
    return i < 0 || i == ROWS || j < 0 || j == ROW ? 0 : 1 + i * i - 3 * j;
}

/* Small whole numbers, which floats hold exactly. */
static void load(void *array, lk_element element)
{
    for (int at = 0; at < SPAN; at++) {
        int i = at / LDF, j = at % LDF;
        double neighbours = solution(i - 1, j) + solution(i + 1, j) + solution(i, j - 1) + solution(i, j + 1);
        put(array, element, (size_t)at, j < ROW ? 4 * solution(i, j) - neighbours : HOST_PADDING);
    }
}

static void assert_solved(const void *array, lk_element element, double padding, double tolerance)
{
    for (int at = 0; at < SPAN; at++)
        ck_assert_double_eq_tol(sample_at(array, element, (size_t)at),
                                at % LDF < ROW ? solution(at / LDF, at % LDF) : padding, tolerance);
}

static lk_solver *solver_new(lk_client *client, lk_poisson_problem problem)
{
    lk_solver *solver = NULL;
    assert_ok(client, lk_solver_create(client, &problem, &solver));
    return solver;
}

static lk_plan *plan_new(lk_client *client, lk_policy policy, lk_poisson poisson)
{
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_poisson(client, policy, &poisson, &plan));
    return plan;
}

/* The array ends where its last row does, at a page that may not be touched. */
static void check_host_array(lk_client *client, lk_plan *plan, lk_element element, double tolerance)
{
    size_t page = (size_t)getpagesize();
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    void *array = pages + page - SPAN * element_size(element);
    load(array, element);
    assert_ok(client, lk_poisson_solve(plan, element, array, NULL));
    assert_solved(array, element, HOST_PADDING, tolerance);
    munmap(pages, 2 * page);
}

TRANSPORT_TEST(solve_converts_either_element_and_keeps_the_padding_of_array_and_buffer, "")
{
    for (int way = 0; way < 8; way++) {
        lk_element element = way % 2 ? LK_F32 : LK_F64, precision = way / 2 % 2 ? LK_F32 : LK_F64;
        double tolerance = way % 4 ? 1e-4 : 1e-12;
        void *before = malloc(SPAN * sizeof(double));
        for (size_t at = 0; at < SPAN; at++)
            put(before, precision, at, BUFFER_PADDING);
        lk_poisson poisson = {solver_new(client, (lk_poisson_problem){{ROWS, ROW}, .precision = precision}),
                              buffer_new(client, (lk_place)(way / 4), precision, SPAN, before), .ldf = LDF};
        check_host_array(client, plan_new(client, lk_policy_default(), poisson), element, tolerance);
        void *after = buffer_contents(client, poisson.f);
        assert_solved(after, precision, BUFFER_PADDING, tolerance);
        free(after);
        free(before);
    }
}

CLIENT_TEST(solve_loads_an_unpadded_device_buffer_of_bytes, "")
{
    for (lk_element precision = LK_F32; precision <= LK_F64; precision++) {
        struct trial trial = trial_make((lk_poisson_problem){{9, 4, 6}, 2, .precision = precision}, NOISE);
        lk_poisson poisson = trial_upload(client, &trial);
        poisson.f = buffer_new(client, LK_DEVICE, LK_BYTES, trial.all_points * element_size(precision), NULL);
        trial_run(client, lk_policy_default(), poisson, &trial);
        trial_check(&trial);
        trial_free(&trial);
    }
}

CLIENT_TEST(plans_outlive_their_solver_and_f_and_then_leave_nothing, "")
{
    for (int way = 0; way < 3; way++) {
        lk_poisson poisson = {solver_new(client, small), .ldf = LDF};
        poisson.f = way < 2 ? buffer_new(client, (lk_place)way, LK_F64, SPAN, NULL) : NULL;
        lk_plan *plans[] = {plan_new(client, lk_policy_default(), poisson),
                            plan_new(client, lk_policy_default(), poisson)};
        lk_solver_free(poisson.solver);
        lk_buffer_free(poisson.f);
        for (size_t i = 0; i < COUNT(plans); i++) {
            check_host_array(client, plans[i], LK_F64, 1e-12);
            lk_plan_free(plans[i]);
        }
        await_empty(client);
    }
}

CLIENT_TEST(late_solve_gives_u_and_failed_solve_leaves_the_array, "--sms 2 --partition brief=1")
{
    lk_poisson_problem problem = {{ROWS, ROW}, .precision = LK_F32};
    lk_poisson poisson = {solver_new(client, problem), .ldf = LDF};
    lk_plan *plan = plan_new(client, lk_with_deadline_us(policy_on("brief"), 0.001), poisson);
    double array[SPAN];
    load(array, LK_F64);
    assert_status(client, lk_poisson_solve(plan, LK_F64, array, NULL), LK_LATE);
    assert_solved(array, LK_F64, HOST_PADDING, 1e-4);

    array[0] = 0.1; /* no float holds it, so copying back would show */
    assert_ok(client, lk_partition_delete(client, "brief"));
    assert_status(client, lk_poisson_solve(plan, LK_F64, array, NULL), LK_ERR_NOT_FOUND);
    ck_assert_double_eq(array[0], 0.1);
}

CLIENT_TEST(one_call_form_gives_u_and_the_mean, "")
{
    for (lk_element precision = LK_F32; precision <= LK_F64; precision++) {
        void *f = malloc(SPAN * sizeof(double));
        load(f, precision);
        lk_poisson_problem problem = {{ROWS, ROW}, .precision = precision};
        double mean = NAN;
        assert_ok(client, lk_poisson_once(client, lk_policy_default(), &problem, f, LDF, &mean));
        assert_solved(f, precision, HOST_PADDING, 1e-4);
        ck_assert_double_eq(mean, 0);
        assert_refused(client, lk_poisson_once(client, lk_policy_default(), &problem, f, ROW - 1, &mean),
                       LK_ERR_ARGUMENT, "ldf is 4");
        free(f);
    }
    /* u0 - u1 = 5 - 3, and u1 - u0 = 1 - 3. */
    double pair[] = {5, 1}, mean = 0;
    lk_poisson_problem closed = {{1, 2}, .boundary = {{NN}, {NN}}};
    assert_ok(client, lk_poisson_once(client, lk_policy_default(), &closed, pair, 0, &mean));
    ck_assert_double_eq_tol(mean, 3, 1e-14);
    ck_assert_double_eq_tol(pair[0], 1, 1e-14);
    ck_assert_double_eq_tol(pair[1], -1, 1e-14);
    await_empty(client);
}

CLIENT_TEST(times_are_decoded_as_far_as_there_is_room, "")
{
    const int64_t marks[] = {3, 7, 1000, 32, 1, 3500, 959, 2, 4500, 0, 0, 4750, 4, 4, 4};
    lk_buffer *times = buffer_new(client, LK_DEVICE, LK_I64, COUNT(marks), marks);
    lk_phase_time phases[3] = {[2].tiles = -1};
    size_t count = 0;
    assert_ok(client, lk_poisson_times(times, phases, 2, &count));
    ck_assert(count == 3 && phases[2].tiles == -1);
    ck_assert_str_eq(phases[0].name, "copy in + boundary");
    ck_assert_str_eq(phases[1].name, "tridiagonal");
    ck_assert(phases[0].tiles == 7 && phases[0].us == 2.5 && phases[1].tiles == 1 && phases[1].us == 1);
    assert_ok(client, lk_poisson_times(times, phases, 3, &count));
    ck_assert_str_eq(phases[2].name, "copy in + boundary + transform + reduction + mean + tridiagonal + "
                                     "back substitution + inverse transform + copy out");
    ck_assert_double_eq(phases[2].us, 0.25);

    assert_ok(client, lk_poisson_times(buffer_new(client, LK_SHARED, LK_I64, 9, NULL), NULL, 0, &count));
    ck_assert_uint_eq(count, 0);
    assert_refused(client, lk_poisson_times(buffer_new(client, LK_SHARED, LK_F64, 9, NULL), NULL, 0, &count),
                   LK_ERR_ARGUMENT, "LK_I64");
}

CLIENT_TEST(bad_plan_is_refused_with_the_cause, "")
{
    lk_solver *solver = solver_new(client, small);
    lk_buffer *f = buffer_new(client, LK_DEVICE, LK_F64, SPAN - 1, NULL);
    lk_buffer *floats = buffer_new(client, LK_DEVICE, LK_F32, 2 * SPAN, NULL);
    lk_buffer *no_reals = buffer_new(client, LK_DEVICE, LK_F64, 0, NULL);
    const struct {
        lk_poisson poisson;
        const char *cause;
    } cases[] = {
        {{.f = f}, "solver is missing"},
        {{solver, f, .ldf = ROW - 1}, "ldf is 4, but a row has 5 points"},
        {{solver, .ldf = -LDF}, "ldf is -7"},
        {{solver, .ldf = INT64_MAX}, "fit in no memory"},
        {{solver, f, .ldf = LDF}, "f has 39 elements"},
        {{solver, .f = floats}, "f holds f32"},
        {{solver, .boundary_values = f}, "boundary_values has 39 elements"},
        {{solver, .means = no_reals}, "means has 0 elements"},
        {{solver, .times = buffer_new(client, LK_DEVICE, LK_I64, 2, NULL)}, "times has 2 elements"},
        {{solver, .scratch = buffer_new(client, LK_SHARED, LK_F64, 999, NULL)}, "on the device"},
        {{solver, f, .scratch = f}, "one buffer"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        lk_plan *plan = NULL;
        assert_refused(client, lk_plan_poisson(client, lk_policy_default(), &cases[i].poisson, &plan),
                       LK_ERR_ARGUMENT, cases[i].cause);
    }
}

/* liblk's own check of ldf does not stand between other clients and the daemon. */
CLIENT_TEST(bad_ldf_is_refused_in_a_step_too, "")
{
    static const int64_t bad[] = {ROW - 1, -1, INT64_MAX, (int64_t)(UINT64_MAX / (ROWS - 1)) + 1};
    lk_solver *solver = solver_new(client, small);
    lk_buffer *f = buffer_new(client, LK_DEVICE, LK_F64, SPAN, NULL);
    for (size_t i = 0; i < COUNT(bad); i++) {
        lk_step step = {STEP("poisson", lk_arg_solver("solver", solver), lk_arg_buffer("f", f),
                             lk_arg_integer("ldf", bad[i]))};
        lk_plan *plan = NULL;
        assert_refused(client, lk_plan_create(client, lk_policy_default(), &step, 1, &plan), LK_ERR_ARGUMENT,
                       "ldf");
    }
}

/* Its rows are so far apart that it takes terabytes. */
CLIENT_TEST(grid_that_does_not_fit_in_memory_is_refused, "")
{
    lk_poisson poisson = {solver_new(client, (lk_poisson_problem){.n = {1000, 1000}}), .ldf = 1000000000};
    lk_plan *plan = NULL;
    assert_refused(client, lk_plan_poisson(client, lk_policy_default(), &poisson, &plan), LK_ERR_MEMORY,
                   "cannot allocate");
}

CLIENT_TEST(wrong_plan_array_or_client_is_refused, "")
{
    lk_poisson poisson = {.solver = solver_new(client, small)};
    lk_plan *plan = plan_new(client, lk_policy_default(), poisson);
    double array[SPAN] = {0};
    assert_refused(client, lk_poisson_solve(noop_plan(client, lk_policy_default()), LK_F64, array, NULL),
                   LK_ERR_ARGUMENT, "not from lk_plan_poisson()");
    assert_refused(client, lk_poisson_solve(plan, LK_I64, array, NULL), LK_ERR_ARGUMENT, "LK_F32 or LK_F64");
    assert_refused(client, lk_poisson_solve(plan, LK_F64, NULL, NULL), LK_ERR_ARGUMENT, "NULL");

    lk_client *other = client_connect("ring");
    poisson.f = buffer_new(other, LK_SHARED, LK_F64, SPAN, NULL);
    assert_refused(client, lk_plan_poisson(client, lk_policy_default(), &poisson, &plan), LK_ERR_HANDLE,
                   "f belongs to another client");
    assert_refused(other, lk_plan_poisson(other, lk_policy_default(), &poisson, &plan), LK_ERR_HANDLE,
                   "solver belongs to another client");
    lk_disconnect(other);
}

SUITE(client_poisson)
{
    suite_add(solve_converts_either_element_and_keeps_the_padding_of_array_and_buffer, EACH_BACKEND);
    suite_add(solve_loads_an_unpadded_device_buffer_of_bytes, EACH_BACKEND);
    suite_add(plans_outlive_their_solver_and_f_and_then_leave_nothing, EACH_BACKEND);
    suite_add(late_solve_gives_u_and_failed_solve_leaves_the_array, ONCE);
    suite_add(one_call_form_gives_u_and_the_mean, EACH_BACKEND);
    suite_add(times_are_decoded_as_far_as_there_is_room, ONCE);
    suite_add(bad_plan_is_refused_with_the_cause, ONCE);
    suite_add(bad_ldf_is_refused_in_a_step_too, ONCE);
    suite_add(grid_that_does_not_fit_in_memory_is_refused, EACH_BACKEND);
    suite_add(wrong_plan_array_or_client_is_refused, ONCE);
}
