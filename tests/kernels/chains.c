/* Loops, stops, and scalars that pass from step to step. */
#include <math.h>
#include <stdlib.h>

#include "tests/kernels/steps.h"

/* y = 10 y + digit */
#define DIGIT(digit)                                                                    \
    LK_STEP("axpy", lk_arg_buffer("x", one), BUFFER(y), lk_arg_formula("alpha", digit), \
            lk_arg_real("beta", 10))

CLIENT_TEST(loops_nest_and_until_leaves_the_innermost, "")
{
    lk_buffer *one = buffer_new(client, LK_DEVICE, LK_F64, 1, &(double){1});
    lk_buffer *y = buffer_new(client, LK_SHARED, LK_F64, 1, NULL);
    lk_plan *plan =
        chain_plan(client, USUAL,
                   STEPS(lk_step_set("outer = 0"), lk_step_loop(3), lk_step_set("inner = 0"), lk_step_loop(0),
                         lk_step_until("inner == outer"), lk_step_set("inner = inner + 1"), DIGIT("inner"),
                         lk_step_end(), DIGIT("9"), lk_step_set("outer = outer + 1"), lk_step_end(),
                         lk_step_loop(2), lk_step_loop(2), DIGIT("5"), lk_step_end(), lk_step_end(),
                         lk_step_loop(5), DIGIT("7"), lk_step_until("1"), DIGIT("8"), lk_step_end()));
    for (int job = 0; job < 3; job++) {
        *(double *)lk_buffer_data(y) = 0;
        run_patiently(client, plan);
        ck_assert_double_eq(*(double *)lk_buffer_data(y), 91912955557);
    }
}

/* Each round's factor comes from the round before, so a tile that saw an old one would leave a mark. */
CLIENT_TEST(scalars_reach_every_tile_in_every_round, "")
{
    static const size_t lengths[] = {1, 1024, 16384, 1 << 20};
    for (size_t i = 0; i < 2 * sizeof lengths / sizeof *lengths; i++) {
        size_t length = lengths[i / 2];
        lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, length, NULL);
        lk_buffer *y = buffer_new(client, i % 2 ? LK_SHARED : LK_DEVICE, LK_F64, length, NULL);
        lk_completion done =
            chain_run(client, USUAL,
                      STEPS(LK_STEP("fill", lk_arg_buffer("y", x), lk_arg_real("value", 1)),
                            LK_STEP("dot", BUFFER(x), lk_arg_buffer("y", x), lk_arg_result("dot", "n")),
                            lk_step_set("sum = 0; rounds = 0"), lk_step_loop(0),
                            LK_STEP("axpy", BUFFER(x), BUFFER(y), lk_arg_formula("alpha", "sum / n + 1")),
                            LK_STEP("dot", BUFFER(x), BUFFER(y), lk_arg_result("dot", "sum")),
                            lk_step_set("rounds = rounds + 1"), lk_step_until("n / sum < 1e-6"),
                            lk_step_end(), lk_step_results("sum, int rounds")));
        ck_assert_int_eq(done.results[1].integer, 20);
        ck_assert_double_eq(done.results[0].real, (double)length * ((1 << 20) - 1));
        double *got = buffer_contents(client, y);
        ck_assert_double_eq(got[length - 1], (1 << 20) - 1);
        free(got);
    }
}

/* Its steps have one tile each, so one worker takes them all, and must fence the first's writes at the end.
 */
CLIENT_TEST(long_run_of_small_steps_keeps_order_and_inputs, "")
{
    enum { LENGTH = 500, COPIES = 200 };
    lk_buffer *early = buffer_new(client, LK_SHARED, LK_F64, LENGTH, NULL), *stages[2];
    for (int i = 0; i < 2; i++)
        stages[i] = buffer_new(client, LK_DEVICE, LK_F64, LENGTH, NULL);
    lk_step there = LK_STEP("copy", lk_arg_buffer("x", stages[0]), lk_arg_buffer("y", stages[1]));
    lk_step back = LK_STEP("axpy", lk_arg_buffer("x", stages[1]), lk_arg_buffer("y", stages[0]),
                           lk_arg_input("alpha", 1), lk_arg_real("beta", 0));
    lk_step steps[COPIES + 3] = {LK_STEP("fill", lk_arg_buffer("y", early), lk_arg_input("value", 0)),
                                 LK_STEP("fill", lk_arg_buffer("y", stages[0]), lk_arg_input("value", 0))};
    for (int i = 0; i < COPIES; i++)
        steps[2 + i] = i % 2 ? back : there;
    steps[COPIES + 2] = LK_STEP("dot", lk_arg_buffer("x", stages[0]), lk_arg_buffer("y", stages[1]));
    lk_plan *plan = chain_plan(client, USUAL, steps, COPIES + 3);
    for (int job = 1; job <= 100; job++) {
        assert_ok(client, lk_plan_set_input(plan, 0, job));
        assert_ok(client, lk_plan_set_input(plan, 1, job % 2 ? 2 : -0.5));
        double expected = job % 2 ? ldexp(job * job, COPIES - 1) : -ldexp(job * job, 1 - COPIES);
        ck_assert_double_eq(run_patiently(client, plan).results[0].real, LENGTH * expected);
        ck_assert_double_eq(((double *)lk_buffer_data(early))[LENGTH - 1], job);
    }
}

TRANSPORT_TEST(stop_gives_its_status_and_the_results, "")
{
    lk_plan *plan =
        chain_plan(client, lk_with_name(USUAL, "judge"),
                   STEPS(lk_step_results("stage"), lk_step_set("stage = 1"),
                         lk_step_stop_if("input0 == 1", LK_BREAKDOWN), lk_step_loop(2), NOOP,
                         lk_step_set("stage = stage + 1"), lk_step_stop_if("input0 == 2", LK_NOT_CONVERGED),
                         lk_step_stop_if("input0 == stage", LK_OK), lk_step_end(), lk_step_set("stage = 4")));
    static const lk_status endings[] = {LK_BREAKDOWN, LK_NOT_CONVERGED, LK_OK, LK_OK};
    lk_completion done;
    for (int stage = 4; stage >= 1; stage--) {
        assert_ok(client, lk_plan_set_input(plan, 0, stage));
        ck_assert_int_eq(lk_run(plan, &done), endings[stage - 1]);
        ck_assert_double_eq(done.results[0].real, stage);
    }
    assert_contains(lk_last_error(client), "broke down");
    uint64_t id = 0;
    const lk_info *about = NULL;
    assert_ok(client, lk_detach(plan, NULL, 0, NULL, &id));
    assert_status(client, lk_detached_wait(client, id, PATIENCE_US, &done, &about), LK_BREAKDOWN);
    ck_assert_str_eq(text_at(about, "kind"), "judge");
    ck_assert_double_eq(real_at(lk_info_get(about, "results"), "stage"), 1);
}

/* None has a way out, and only the first meets a step on its way round. */
static lk_plan *endless_chain(lk_client *client, lk_policy policy, int which)
{
    if (which == 0)
        return chain_plan(client, policy,
                          STEPS(lk_step_loop(0), NOOP, lk_step_until("0 / 0 < 1"), lk_step_end()));
    if (which == 1)
        return chain_plan(client, policy, STEPS(lk_step_loop(0), lk_step_end()));
    return chain_plan(client, policy,
                      STEPS(NOOP, lk_step_loop(0), lk_step_loop(0), lk_step_until("1"), NOOP, lk_step_end(),
                            lk_step_end()));
}

CLIENT_TEST(endless_chain_is_stopped_by_its_limit_or_a_cancel, "--partition one=1")
{
    for (int which = 0; which < 3; which++) {
        lk_completion done;
        lk_plan *limited = endless_chain(client, lk_with_time_limit_us(policy_on("one"), 3000), which);
        assert_status(client, lk_wait(client, submit(client, limited), PATIENCE_US, &done), LK_TIMED_OUT);
        ck_assert_double_ge(done.total_us, 3000);
        cancel_and_collect(client, start_running(client, endless_chain(client, policy_on("one"), which)));
    }
    assert_served(client);
}

CLIENT_TEST(preempted_chain_goes_on_from_where_it_was, "--partition one=1")
{
    lk_client *urgent = client_connect("ring");
    lk_plan *intruder = noop_plan(urgent, policy_at("one", 5));
    lk_buffer *one = buffer_new(client, LK_DEVICE, LK_F64, 1, &(double){1}),
              *y = buffer_new(client, LK_DEVICE, LK_F64, 1, NULL);
    lk_buffer *ended = buffer_new(client, LK_DEVICE, LK_F64, 1, NULL);
    lk_plan *plan = chain_plan(
        client, policy_on("one"),
        STEPS(
            lk_step_set("rounds = 0"), lk_step_loop(0), lk_step_set("rounds = rounds + 1"),
            LK_STEP("axpy", lk_arg_buffer("x", one), BUFFER(y), lk_arg_formula("alpha", "rounds")),
            LK_STEP("dot", lk_arg_buffer("x", one), lk_arg_buffer("y", ended), lk_arg_result("dot", "ended")),
            lk_step_until("ended"), lk_step_end(),
            LK_STEP("dot", lk_arg_buffer("x", one), BUFFER(y), lk_arg_result("dot", "y")),
            lk_step_results("rounds, y")));
    lk_plan *ending = NULL;
    assert_ok(client, lk_buffer_keep(ended, "ended"));
    assert_ok(urgent, lk_buffer_open(urgent, "ended", &ended));
    assert_ok(urgent, lk_plan_fill(urgent, policy_at("one", 5), ended, 1, &ending));
    lk_job job = start_running(client, plan);
    for (int i = 0; i < 200; i++)
        run_patiently(urgent, intruder);
    run_patiently(urgent, ending);
    lk_completion done;
    assert_ok(client, lk_wait(client, job, PATIENCE_US, &done));
    double rounds = done.results[0].real;
    ck_assert_double_gt(rounds, 1);
    ck_assert_double_eq(done.results[1].real, rounds * (rounds + 1) / 2);
    lk_disconnect(urgent);
}

CLIENT_TEST(long_arithmetic_takes_breaks_and_loses_nothing, "--partition one=1")
{
    lk_plan *plan = chain_plan(client, policy_on("one"),
                               STEPS(lk_step_set("n = 0; sum = 0"), lk_step_loop(1000),
                                     lk_step_set("n = n + 1; sum = sum + (n + n) * (n - 1)"), lk_step_end(),
                                     lk_step_results("sum")));
    for (int job = 0; job < 2; job++)
        ck_assert_double_eq(run_patiently(client, plan).results[0].real, 2.0 * 999 * 1000 * 1001 / 3);
    await_that(logged_tiles(client, plan) >= 2 * 1000 * 7 / 32);
}

CLIENT_TEST(job_that_stops_early_has_the_results_of_the_last_run, "")
{
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, 1, &(double){3}), *y = x;
    lk_plan *plan = chain_plan(client, USUAL,
                               STEPS(lk_step_stop_if("input0", LK_OK), LK_STEP("dot", BUFFER(x), BUFFER(y))));
    for (int stops = 0; stops < 2; stops++) {
        assert_ok(client, lk_plan_set_input(plan, 0, stops));
        ck_assert_double_eq(run_patiently(client, plan).results[0].real, 9);
    }
}

CLIENT_TEST(one_deadline_covers_the_whole_chain, "")
{
    lk_plan *plan = chain_plan(client, lk_with_deadline_us(USUAL, 1000),
                               STEPS(lk_step_loop(0), lk_step_until("elapsed_us > 1500"), lk_step_end()));
    assert_status(client, lk_run(plan, NULL), LK_LATE);
}

CLIENT_TEST(bad_chain_is_refused_with_its_step, "")
{
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, 1, NULL), *y = x;
#define REFUSED(words, ...) assert_chain_refused(client, USUAL, LK_ERR_ARGUMENT, words, STEPS(__VA_ARGS__))
    REFUSED("step 2: it is in no loop", NOOP, lk_step_end());
    REFUSED("step 3: it is in no loop", lk_step_loop(1), lk_step_end(), lk_step_until("1"));
    REFUSED("step 1: the loop has no end", lk_step_loop(1), lk_step_loop(1), lk_step_end());
    REFUSED("step 3: step 2 names the results already", lk_step_set("a = 1"), lk_step_results("a"),
            lk_step_results("a"));
    REFUSED("step 1: b has not been set", lk_step_results("a, b"), lk_step_set("a = 1"));
    REFUSED("a is there twice", lk_step_set("a = 1"), lk_step_results("a, int a"));
    REFUSED("not one of: done, not converged, breakdown", lk_step_stop_if("1", LK_LATE));
    REFUSED("step 2: axpy: beta: k has not been set", LK_STEP("axpy", BUFFER(x), BUFFER(y)),
            LK_STEP("axpy", BUFFER(x), BUFFER(y), lk_arg_formula("beta", "k")));
    REFUSED("y cannot change", LK_STEP("fill", lk_arg_formula("y", "1")));
    REFUSED("results: \"sum\" is unknown (there are: dot)",
            LK_STEP("dot", BUFFER(x), BUFFER(y), lk_arg_result("sum", "a")));
    REFUSED("nothing but a name", LK_STEP("dot", BUFFER(x), BUFFER(y), lk_arg_result("dot", "a b")));
    assert_chain_refused(client, USUAL, LK_ERR_LIMIT, "at most 3 results",
                         STEPS(lk_step_set("a = 1; b = 1; c = 1; d = 1"), lk_step_results("a, b, c, d")));
    assert_chain_refused(client, lk_with_name(USUAL, "a b"), LK_ERR_ARGUMENT, "a name is", STEPS(NOOP));
    await_status(client, "plans", 0);
}

CLIENT_TEST(chain_of_the_most_steps_runs, "")
{
    enum { MOST = 256 };
    lk_step steps[MOST] = {lk_step_set("n = 0"), lk_step_results("int n")};
    for (int i = 2; i < MOST; i++)
        steps[i] = i < 100 ? (i % 2 ? lk_step_end() : lk_step_loop(2))
                   : i % 2 ? lk_step_set("n = n + 1")
                           : NOOP;
    ck_assert_int_eq(chain_run(client, USUAL, steps, MOST).results[0].integer, (MOST - 100) / 2);
    for (int i = 0; i < MOST; i++)
        steps[i] = (lk_step){"noop", .repeat = 2};
    chain_run(client, USUAL, steps, MOST);
}

SUITE(chains)
{
    suite_add(loops_nest_and_until_leaves_the_innermost, EACH_BACKEND);
    suite_add(scalars_reach_every_tile_in_every_round, EACH_BACKEND);
    suite_add(long_run_of_small_steps_keeps_order_and_inputs, EACH_BACKEND);
    suite_add(stop_gives_its_status_and_the_results, EACH_BACKEND);
    suite_add(endless_chain_is_stopped_by_its_limit_or_a_cancel, EACH_BACKEND);
    suite_add(preempted_chain_goes_on_from_where_it_was, EACH_BACKEND);
    suite_add(long_arithmetic_takes_breaks_and_loses_nothing, EACH_BACKEND);
    suite_add(job_that_stops_early_has_the_results_of_the_last_run, ONCE);
    suite_add(one_deadline_covers_the_whole_chain, ONCE);
    suite_add(bad_chain_is_refused_with_its_step, ONCE);
    suite_add(chain_of_the_most_steps_runs, EACH_BACKEND);
}
