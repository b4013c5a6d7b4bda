/* Which objects a plan takes, and what it says of its jobs' results. */
#include <limits.h>
#include <stdio.h>

#include "tests/kernels/steps.h"

/* `wanted` is written as for lk_step_results(). */
static void assert_results(const lk_plan *plan, const char *wanted)
{
    char got[LK_MAX_RESULTS * (LK_MAX_NAME + 8)] = "";
    bool is_integer = true;
    for (unsigned i = 0; i <= LK_MAX_RESULTS; i++, is_integer = true) {
        const char *name = lk_plan_result(plan, i, &is_integer);
        ck_assert(name || !is_integer);
        if (name)
            snprintf(got + strlen(got), sizeof got - strlen(got), "%s%s%s", i ? ", " : "",
                     is_integer ? "int " : "", name);
    }
    ck_assert_str_eq(got, wanted);
    ck_assert_ptr_null(lk_plan_result(plan, UINT_MAX, &is_integer));
}

CLIENT_TEST(a_kind_has_the_results_that_it_declares, "")
{
    assert_results(noop_plan(client, USUAL), "");

    lk_plan *plan = NULL;
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, 1, NULL);
    assert_ok(client, lk_plan_dot(client, USUAL, x, x, &plan));
    assert_results(plan, "dot");

    lk_bfs bfs = {.depths = buffer_new(client, LK_DEVICE, LK_I32, 2, NULL)};
    lk_arcs arcs = {2, 1, (int32_t[]){0}, .to = (int32_t[]){1}};
    assert_ok(client, lk_graph_from_arcs(client, &arcs, &bfs.graph));
    assert_ok(client, lk_plan_bfs(client, USUAL, &bfs, &plan));
    assert_results(plan, "int reached, int max_depth");
}

CLIENT_TEST(a_chain_has_its_last_kinds_results_unless_it_names_others, "")
{
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, 1, NULL), *y = x;
    assert_results(chain_plan(client, USUAL, STEPS(NOOP, LK_STEP("dot", BUFFER(x), BUFFER(y)))), "dot");
    assert_results(chain_plan(client, USUAL, STEPS(LK_STEP("dot", BUFFER(x), BUFFER(y)), NOOP)), "");

    lk_plan *plan = chain_plan(
        client, USUAL, STEPS(lk_step_set("a = 0.5; b = 2; c = 3"), NOOP, lk_step_results("int c, a, int b")));
    assert_results(plan, "int c, a, int b");
    lk_completion completion = run_patiently(client, plan);
    ck_assert(completion.results[0].integer == 3 && completion.results[1].real == 0.5 &&
              completion.results[2].integer == 2);
}

CLIENT_TEST(conjugate_gradients_and_generations_name_theirs, "")
{
    lk_plan *plan = NULL;
    lk_cg cg = {.b = buffer_new(client, LK_DEVICE, LK_F64, 1, NULL),
                .x = buffer_new(client, LK_DEVICE, LK_F64, 1, NULL)};
    assert_ok(client, lk_matrix_from_dense(client, &(lk_dense){1, 1, .values = (double[]){2}}, &cg.a));
    assert_ok(client, lk_plan_cg(client, USUAL, &cg, &plan));
    assert_results(plan, "residual, int iterations");

    lk_ga ga = {.generations = 1};
    lk_ga_problem problem = {LK_FITNESS_ONEMAX, .genes = 8, .size = 8};
    assert_ok(client, lk_population_create(client, &problem, &ga.population));
    assert_ok(client, lk_plan_ga(client, USUAL, &ga, &plan));
    assert_results(plan, "best_fitness, int generation, int stop");
}

/* Two daemons give out the same handles, so only liblk can tell. */
CLIENT_TEST(another_clients_object_is_refused_by_liblk_itself, "")
{
    lk_client *other = client_connect("ring");
    lk_buffer *theirs = buffer_new(other, LK_DEVICE, LK_F64, 1, NULL);
    lk_arg y = lk_arg_buffer("y", theirs);
    lk_plan *plan = NULL;
    assert_refused(client, lk_plan_fill(client, USUAL, theirs, 7, &plan), LK_ERR_HANDLE,
                   "y belongs to another client");
    lk_disconnect(other);
    assert_refused(client, lk_detach(noop_plan(client, USUAL), &y, 1, NULL, &(uint64_t){0}), LK_ERR_HANDLE,
                   "y belongs to another client");
}

CLIENT_TEST(conjugate_gradients_refuse_one_buffer_under_two_handles, "")
{
    lk_plan *plan = NULL;
    lk_cg cg = {.b = buffer_new(client, LK_DEVICE, LK_F64, 1, (double[]){1})};
    assert_ok(client, lk_matrix_from_dense(client, &(lk_dense){1, 1, .values = (double[]){2}}, &cg.a));
    assert_ok(client, lk_buffer_keep(cg.b, "v"));
    assert_ok(client, lk_buffer_open(client, "v", &cg.x));
    assert_refused(client, lk_plan_cg(client, USUAL, &cg, &plan), LK_ERR_ARGUMENT, "are one buffer");
}

SUITE(client_plan)
{
    suite_add(another_clients_object_is_refused_by_liblk_itself, ONCE);
    suite_add(conjugate_gradients_refuse_one_buffer_under_two_handles, ONCE);
    suite_add(a_kind_has_the_results_that_it_declares, ONCE);
    suite_add(a_chain_has_its_last_kinds_results_unless_it_names_others, ONCE);
    suite_add(conjugate_gradients_and_generations_name_theirs, ONCE);
}
