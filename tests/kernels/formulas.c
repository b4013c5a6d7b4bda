/* The arithmetic of chains. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/kernels/steps.h"

static double value_of(lk_client *client, const char *formula)
{
    char text[1100];
    snprintf(text, sizeof text, "a = 3; b = -0.5; c = 7; value = %s", formula);
    return chain_run(client, lk_policy_default(), STEPS(lk_step_set(text), lk_step_results("value")))
        .results[0]
        .real;
}

static void assert_value(lk_client *client, const char *formula, double expected)
{
    double got = value_of(client, formula);
    ck_assert_msg(got == expected || (isnan(got) && isnan(expected)), "%s is %.17g, not %.17g", formula, got,
                  expected);
}

CLIENT_TEST(formulas_mean_what_they_do_in_c, "")
{
    const double a = 3, b = -0.5, c = 7;
#define AS_IN_C(formula) assert_value(client, #formula, formula)
    AS_IN_C(a - b - c);
    AS_IN_C(a / c / b);
    AS_IN_C(a + b * c - 1e-3);
    AS_IN_C((a + b) * -(c - .25));
    AS_IN_C(- -a * +c);
    AS_IN_C(sqrt(a * a + 16.) + 0x1p-3);
    AS_IN_C((a < c) + 2 * (a >= 3) + 4 * (b > 0) + 8 * (c <= a) + 16 * (a == 3) + 32 * (b != b));
    AS_IN_C(!(a > c) + 2 * !b);
    AS_IN_C(a > c ? 1 : b < 0 ? c + 1 : 3);
    AS_IN_C((b < 0 ? a + 1 : a - 1) * (c < 0 ? a * 2 : c * 2));
    assert_value(client, "a < c || b > 0 && c < 0", 1);
    assert_value(client, "a && 0", 0);
    assert_value(client, "1 < 2 == 3 < 4", 1);
    assert_value(client, "min(a, max(b, -c)) + abs(b * 8)", 3.5);
    assert_value(client, "1 / 2", 0.5);
    assert_value(client, "0.15D+01 + 2d1", 21.5);
    assert_value(client, "a / 0 == inf", 1);
    assert_value(client, "sqrt(b)", NAN);
    assert_value(client, "!(sqrt(b) < 1) + (sqrt(b) >= 1)", 1);
    assert_value(client, "\n\ta ;\r\n", 3);
    assert_value(client, "a; a = a + 1; value = value * a", 12);
}

/* Writes a random formula with brackets only where they are needed, and gives its value. */
static double invent(char **at, unsigned depth, int outer_level, unsigned short *seed)
{
    static const char signs[] = "+-*/";
    if (depth == 0 || nrand48(seed) % 5 == 0) {
        long leaf = nrand48(seed) % 12;
        *at += leaf < 3 ? sprintf(*at, "%c", "abc"[leaf]) : sprintf(*at, "%ld", leaf);
        return leaf < 3 ? (double[]){3, -0.5, 7}[leaf] : (double)leaf;
    }
    int which = (int)(nrand48(seed) % 4), level = which / 2 * 2;
    *at += sprintf(*at, "%s", level < outer_level ? "(" : "");
    double left = invent(at, depth - 1, level, seed);
    *(*at)++ = signs[which];
    double right = invent(at, depth - 1, level + 1, seed);
    *at += sprintf(*at, "%s", level < outer_level ? ")" : "");
    return which == 0 ? left + right : which == 1 ? left - right : which == 2 ? left * right : left / right;
}

/* The long ones also run past the part of a script that a GPU worker keeps near. */
CLIENT_TEST(random_formulas_have_the_hosts_bits, "")
{
    unsigned short seed[3] = {8};
    for (unsigned i = 0; i < 200; i++) {
        char text[1024], *at = text;
        double expected = invent(&at, 1 + i % 8, 0, seed);
        assert_value(client, text, expected);
    }
}

TRANSPORT_TEST(results_have_their_types_and_inputs_their_jobs, "")
{
    lk_plan *plan = chain_plan(client, lk_policy_default(),
                               STEPS(lk_step_results("sum, int whole, int unfit"),
                                     lk_step_set("sum = input0 + 10 * input1 + 100 * input2"), NOOP,
                                     lk_step_set("whole = -sum; unfit = 1e300")));
    for (int job = 0; job < 3; job++) {
        for (unsigned i = 0; i < LK_MAX_INPUTS; i++)
            assert_ok(client, lk_plan_set_input(plan, i, job + i + 0.25));
        lk_completion done = run_patiently(client, plan);
        ck_assert_double_eq(done.results[0].real, 111 * job + 237.75);
        ck_assert_int_eq(done.results[1].integer, -111 * job - 237);
        ck_assert_int_eq(done.results[2].integer, 0);
    }
}

CLIENT_TEST(elapsed_time_can_end_a_loop, "")
{
    lk_completion done = chain_run(client, lk_policy_default(),
                                   STEPS(lk_step_loop(0), lk_step_set("now = elapsed_us"),
                                         lk_step_until("now > 2000"), lk_step_end(), lk_step_results("now")));
    ck_assert_double_gt(done.results[0].real, 2000);
    ck_assert_double_le(done.results[0].real, done.total_us * 1.01 + 2);
}

static void assert_bad(lk_client *client, const char *text, lk_status status, const char *words)
{
    assert_chain_refused(client, lk_policy_default(), status, words, STEPS(NOOP, lk_step_set(text)));
}

CLIENT_TEST(bad_formula_is_refused_with_its_place, "")
{
    static const char *const cases[][2] = {
        {"", "step 2: expected a name at the end"},
        {"a = rho", "rho has not been set"},
        {"a = a + 1", "a has not been set"},
        {"a = 1 +", "expected a number or a name at the end"},
        {"a = (1", "expected \")\" at the end"},
        {"a = 1,5", "at \",5\": write a decimal comma as a point"},
        {"a = 2 ^ 3", "expected an operator or \";\" at \"^ 3\""},
        {"a == 1", "at \"= 1\""},
        {"a = 1 ? 2", "expected \":\""},
        {"a = min(1)", "expected \",\""},
        {"a = exp(1)", "there is no function exp"},
        {"input0 = 1", "input0 cannot be set"},
        {"a = \xe2\x88\x92"
         "1",
         "at \"???1\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_bad(client, cases[i][0], LK_ERR_ARGUMENT, cases[i][1]);

    static char text[1 << 21];
    memset(stpcpy(text, "a = "), '(', 1000);
    assert_bad(client, text, LK_ERR_LIMIT, "nests at most 32");
    memset(stpcpy(text, "a = "), '-', 1000);
    assert_bad(client, text, LK_ERR_LIMIT, "nests at most 32");
    memset(text, 'a', 100);
    assert_bad(client, text, LK_ERR_LIMIT, "a name has at most 63");
    char *at = stpcpy(text, "a = 0");
    for (int number = 1; number < 200; number++)
        at += sprintf(at, "+%d", number);
    assert_bad(client, text, LK_ERR_LIMIT, "at most 120 scalars");
    memset(text, ' ', sizeof text - 1);
    assert_bad(client, text, LK_ERR_LIMIT, "at most 1024 bytes");

    lk_step steps[40];
    at = stpcpy(text, "a = 1");
    while (at < text + 1000)
        at = stpcpy(at, "+1");
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        steps[i] = lk_step_set(text);
    assert_chain_refused(client, lk_policy_default(), LK_ERR_LIMIT, "operations", steps,
                         sizeof steps / sizeof *steps);
    assert_served(client);
}

SUITE(formulas)
{
    suite_add(formulas_mean_what_they_do_in_c, EACH_BACKEND);
    suite_add(random_formulas_have_the_hosts_bits, EACH_BACKEND);
    suite_add(results_have_their_types_and_inputs_their_jobs, EACH_BACKEND);
    suite_add(elapsed_time_can_end_a_loop, EACH_BACKEND);
    suite_add(bad_formula_is_refused_with_its_place, ONCE);
}
