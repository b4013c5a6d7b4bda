/* Tuning Poisson solvers. Which candidate wins depends on the machine, so no test names it. */
#include <stdio.h>

#include "tests/daemon/service/service.h"
#include "tests/kernels/trial.h"

static lk_solver_options tuned(lk_client *client, lk_policy policy, lk_poisson_problem problem,
                               lk_place place)
{
    lk_solver_options best = {0};
    assert_ok(client, lk_poisson_tune(client, policy, &problem, place, &best));
    ck_assert(best.method != LK_METHOD_AUTO && best.tile != 0);
    problem.options = best;
    check_problem(client, problem, NOISE);
    return best;
}

CLIENT_TEST(tuned_options_solve_the_problem_and_tuning_leaves_nothing_behind, "")
{
    lk_poisson_problem closed = {{6, 9, 10}, 2, LK_F32, .boundary = {{NN}, {PP}, {NN}}};
    tuned(client, lk_policy_default(), (lk_poisson_problem){.n = {31, 31}}, LK_DEVICE);
    ck_assert_int_eq(tuned(client, lk_policy_default(), closed, LK_SHARED).method, LK_METHOD_TRANSFORM);
    ck_assert_str_eq(lk_last_error(client), "");
    await_empty(client);
}

CLIENT_TEST(options_that_the_problem_sets_are_not_tuned, "")
{
    static const lk_solver_options given[] = {
        {.method = LK_METHOD_BCR2},
        {.transform = LK_TRANSFORM_FFT},
        {.transform = LK_TRANSFORM_DENSE, .tile = 512},
        {.tile = 777},
    };
    for (size_t i = 0; i < COUNT(given); i++) {
        lk_poisson_problem problem = {.n = {15, 15}, .options = given[i]};
        lk_solver_options best = tuned(client, lk_policy_default(), problem, LK_DEVICE);
        ck_assert(!given[i].method || best.method == given[i].method);
        ck_assert(!given[i].transform ||
                  (best.transform == given[i].transform && best.method == LK_METHOD_TRANSFORM));
        ck_assert(!given[i].tile || best.tile == given[i].tile);
    }
}

CLIENT_TEST(tuning_takes_the_partition_but_no_deadline_or_time_limit, "--sms 2 --partition one=1")
{
    lk_poisson_problem problem = {.n = {20, 20}, .options.tile = 256};
    lk_policy hurried = lk_with_time_limit_us(lk_with_deadline_us(policy_on("one"), 0.001), 0.001);
    tuned(client, lk_refusing_late(hurried), problem, LK_DEVICE);
    lk_solver_options best;
    assert_refused(client, lk_poisson_tune(client, policy_on("absent"), &problem, LK_DEVICE, &best),
                   LK_ERR_NOT_FOUND, "absent");
    await_empty(client);
}

CLIENT_TEST(problem_that_no_candidate_solves_gets_the_solvers_reason, "")
{
    static const lk_poisson_problem problems[] = {
        {.n = {7, 7}, .shift = -1},
        {.n = {7, 8}, .options.method = LK_METHOD_BCR4},
        {.n = {7, 7}, .options.method = (lk_method)9},
    };
    for (size_t i = 0; i < COUNT(problems); i++) {
        lk_solver_options best;
        lk_solver *solver = NULL;
        char reason[512];
        assert_status(client, lk_poisson_tune(client, lk_policy_default(), &problems[i], LK_DEVICE, &best),
                      LK_ERR_ARGUMENT);
        snprintf(reason, sizeof reason, "%s", lk_last_error(client));
        assert_status(client, lk_solver_create(client, &problems[i], &solver), LK_ERR_ARGUMENT);
        ck_assert_str_eq(reason, lk_last_error(client));
    }
}

START_TEST(a_candidate_over_the_quota_is_passed_over)
{
    pid_t daemon = service_start_shared("[quota]\ndevice-memory = 1MiB\n");
    lk_client *client = client_of(ALICE);
    lk_poisson_problem problem = {.n = {255, 255}};
    assert_ok(client,
              lk_poisson_tune(client, lk_policy_default(), &problem, LK_SHARED, &(lk_solver_options){0}));
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

SUITE(client_tune)
{
    suite_add(a_candidate_over_the_quota_is_passed_over, NEEDS_ROOT);
    suite_add(tuned_options_solve_the_problem_and_tuning_leaves_nothing_behind, EACH_BACKEND);
    suite_add(options_that_the_problem_sets_are_not_tuned, ONCE);
    suite_add(tuning_takes_the_partition_but_no_deadline_or_time_limit, ONCE);
    suite_add(problem_that_no_candidate_solves_gets_the_solvers_reason, ONCE);
}
