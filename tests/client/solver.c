/* Making Poisson solvers: their options, and the problems that are refused. */
#include <math.h>

#include "tests/kernels/trial.h"

static lk_solver_options options_in_force(lk_client *client, lk_poisson_problem problem)
{
    lk_solver *solver = NULL;
    assert_ok(client, lk_solver_create(client, &problem, &solver));
    lk_solver_options options = lk_solver_get_options(solver);
    lk_solver_free(solver);
    return options;
}

CLIENT_TEST(options_that_are_set_stay, "")
{
    static const lk_solver_options all[] = {
        {LK_METHOD_TRANSFORM, LK_TRANSFORM_FFT, .tile = 256},
        {LK_METHOD_TRANSFORM, LK_TRANSFORM_DENSE, .tile = 32768},
        {LK_METHOD_BCR2, .tile = 1000},
        {LK_METHOD_BCR4, .tile = 4096},
    };
    for (size_t i = 0; i < COUNT(all); i++) {
        lk_solver_options got =
            options_in_force(client, (lk_poisson_problem){.n = {31, 63}, .options = all[i]});
        ck_assert_mem_eq(&got, &all[i], sizeof got);
    }
}

CLIENT_TEST(default_options_can_be_saved_and_give_the_same_bits, "")
{
    static const lk_poisson_problem problems[] = {{.n = {1, 1}},
                                                  {.n = {63, 63}},
                                                  {.n = {600, 300}},
                                                  {.n = {5, 140, 150}, .boundary = {{PP}, {NN}, {DD}}}};
    for (size_t i = 0; i < COUNT(problems); i++) {
        lk_poisson_problem saved = problems[i];
        saved.options = options_in_force(client, problems[i]);
        ck_assert(saved.options.method != LK_METHOD_AUTO && saved.options.tile != 0);
        struct trial first = trial_make(problems[i], NOISE), second = trial_make(saved, NOISE);
        trial_solve(client, &first);
        trial_solve(client, &second);
        ck_assert(memcmp((void *)first.u, (void *)second.u, first.points * sizeof(double)) == 0);
        trial_free(&first);
        trial_free(&second);
    }
}

CLIENT_TEST(third_axis_is_ignored_in_two_dimensions, "")
{
    lk_poisson_problem flat = {.n = {7, 3}, .spacing = {1, 1, NAN}, .boundary[2] = {LK_PERIODIC, LK_NEUMANN}};
    check_problem(client, flat, SHARED_WALLS);
}

static const struct refusal {
    lk_poisson_problem problem;
    const char *cause;
} refusals[] = {
    {{.n = {0, 5}}, "n0"},
    {{.n = {5, 0, 5}}, "n1"},
    {{.n = {5, 5, -1}}, "n2"},
    {{.n = {5, 5}, .count = -1}, "count"},
    {{.n = {5, 5}, .precision = LK_C128}, "precision must be LK_F32 or LK_F64"},
    {{.n = {5, 5}, .precision = (lk_element)99}, "precision must be LK_F32 or LK_F64"},
    {{.n = {5, 5}, .spacing = {NAN}}, "spacing of axis 0"},
    {{.n = {5, 5}, .spacing = {1, INFINITY}}, "spacing of axis 1"},
    {{.n = {5, 5, 5}, .spacing = {1, 1, -2}}, "spacing of axis 2"},
    {{.n = {5, 5}, .shift = NAN}, "shift"},
    {{.n = {5, 5}, .shift = INFINITY}, "shift"},
    {{.n = {5, 5}, .shift = -1e-9}, "shift"},
    {{.n = {5, 5}, .boundary = {{DD}, {ND}}}, "cell"},
    {{.n = {5, 5}, .boundary = {{DD}, {LK_NEUMANN, LK_PERIODIC}}}, "axis 1 is periodic at one end only"},
    {{.n = {5, 5, 5}, .boundary[2][1] = (lk_boundary)3}, "boundary[2][1] is 3, which is no lk_boundary"},
    {{.n = {5, 5}, .grid = (lk_grid)2}, "grid is 2, which is no lk_grid"},
    {{.n = {5, 5}, .options.method = (lk_method)-1}, "method is -1, which is no lk_method"},
    {{.n = {5, 5}, .options.transform = (lk_transform)3}, "transform is 3, which is no lk_transform"},
    {{.n = {5, 5}, .options.tile = 255}, "tile"},
    {{.n = {5, 5}, .options.tile = 32769}, "tile"},
    {{.n = {8, 7}, .options.method = LK_METHOD_BCR2}, "2^k"},
    {{.n = {7, 7, 5}, .options.method = LK_METHOD_BCR4}, "2^k"},
    {{.n = {7, 7}, .boundary = {{DD}, {NN}}, .options.method = LK_METHOD_BCR4}, "irichlet"},
    {{.n = {7, 7}, .boundary = {{PP}, {DD}}, .options.method = LK_METHOD_BCR2}, "irichlet"},
    {{.n = {7, 7}, .grid = LK_CELL_GRID, .options.method = LK_METHOD_BCR2}, "node"},
};

static void assert_no_solver(lk_client *client, const struct refusal *refusal, lk_status wanted)
{
    lk_solver *solver = (lk_solver *)client;
    lk_status status = lk_solver_create(client, &refusal->problem, &solver);
    ck_assert_msg(status == wanted && !solver, "no \"%s\", but %s: %s", refusal->cause,
                  lk_status_name(status), lk_last_error(client));
    assert_contains(lk_last_error(client), refusal->cause);
}

CLIENT_TEST(bad_problem_is_refused_with_the_cause, "")
{
    for (size_t i = 0; i < COUNT(refusals); i++)
        assert_no_solver(client, &refusals[i], LK_ERR_ARGUMENT);
    await_empty(client);
}

/* The products of the later ones wrap around in 32 or 64 bits. */
CLIENT_TEST(grid_of_too_many_points_is_refused, "")
{
    static const struct refusal grids[] = {
        {{.n = {32768, 65536}}, "points"},
        {{.n = {65536, 65536}}, "points"},
        {{.n = {1 << 26, 1 << 26, 1 << 12}}, "points"},
        {{.n = {1024, 1024}, .count = 2048}, "points"},
        {{.n = {(1 << 23) - 1, 1}, .options.method = LK_METHOD_BCR4}, "any axis but the last"},
    };
    for (size_t i = 0; i < COUNT(grids); i++)
        assert_no_solver(client, &grids[i], LK_ERR_LIMIT);
}

SUITE(client_solver)
{
    suite_add(options_that_are_set_stay, ONCE);
    suite_add(default_options_can_be_saved_and_give_the_same_bits, EACH_BACKEND);
    suite_add(third_axis_is_ignored_in_two_dimensions, ONCE);
    suite_add(bad_problem_is_refused_with_the_cause, ONCE);
    suite_add(grid_of_too_many_points_is_refused, ONCE);
}
