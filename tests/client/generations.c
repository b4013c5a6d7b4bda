/* Advancing populations through liblk: the stops, ask and tell, and the one-call form. */
#include <math.h>

#include "tests/client/census.h"

static const lk_ga_problem onemax = {LK_FITNESS_ONEMAX, .genes = 24, .size = 16};
static const lk_ga_problem own = {.genes = 1, .size = 4, .high = 1};

TRANSPORT_TEST(each_stop_is_sent_alone_and_none_means_generation_zero, "")
{
    lk_population *population = census_create(client, onemax);
    lk_completion done = census_run(client, (lk_ga){.population = population});
    ck_assert(done.results[1].integer == 0 && done.results[2].integer == LK_STOP_GENERATIONS);
    /* A target counts only with has_target. */
    done = census_run(client, (lk_ga){population, .generations = 2, .target = 1});
    ck_assert(done.results[1].integer == 2 && done.results[2].integer == LK_STOP_GENERATIONS);
    done = census_run(client, (lk_ga){population, .has_target = true, .target = 24});
    ck_assert(done.results[0].real == 24 && done.results[2].integer == LK_STOP_TARGET);
    int64_t found = done.results[1].integer;
    done = census_run(client, (lk_ga){population, .stall = 7});
    ck_assert(done.results[1].integer == found + 7 && done.results[2].integer == LK_STOP_STALL);
    done = census_run(client, (lk_ga){population, .budget_us = 500});
    ck_assert_int_eq(done.results[2].integer, LK_STOP_BUDGET);
}

CLIENT_TEST(bad_stops_and_strangers_are_refused, "")
{
    lk_client *other = client_connect("socket");
    lk_population *ours = census_create(client, onemax), *theirs = census_create(other, onemax);
    const struct {
        lk_ga ga;
        lk_status status;
        const char *cause;
    } cases[] = {
        {{ours, .generations = -1}, LK_ERR_ARGUMENT, "generations is -1"},
        {{ours, .stall = -3}, LK_ERR_ARGUMENT, "stall is -3"},
        {{ours, .budget_us = -1}, LK_ERR_ARGUMENT, "budget_us is -1"},
        {{ours, .budget_us = NAN}, LK_ERR_ARGUMENT, "budget_us is nan"},
        {{ours, .has_target = true, .target = NAN}, LK_ERR_ARGUMENT, "target is NaN"},
        {{.generations = 1}, LK_ERR_ARGUMENT, "population is missing"},
        {{theirs, .generations = 1}, LK_ERR_HANDLE, "population belongs to another client"},
    };
    lk_policy policy = lk_policy_default();
    for (size_t i = 0; i < COUNT(cases); i++) {
        lk_plan *plan = (lk_plan *)client;
        assert_refused(client, lk_plan_ga(client, policy, &cases[i].ga, &plan), cases[i].status,
                       cases[i].cause);
        ck_assert_ptr_null(plan);
    }
    lk_plan *plan = NULL;
    assert_refused(client, lk_plan_ga_ask(client, policy, theirs, NULL, &plan), LK_ERR_HANDLE,
                   "population belongs");
    assert_refused(
        client, lk_plan_ga_tell(client, policy, ours, buffer_new(other, LK_SHARED, LK_F64, 16, NULL), &plan),
        LK_ERR_HANDLE, "fitness belongs");
    lk_disconnect(other);
}

TRANSPORT_TEST(host_arrays_and_plans_ask_and_tell_alike, "")
{
    lk_population *by_arrays = census_create(client, own), *by_plans = census_create(client, own);
    lk_policy policy = lk_policy_default();
    lk_buffer *values = buffer_new(client, LK_SHARED, LK_F64, 4, NULL);
    lk_plan *ask = NULL, *tell = NULL;
    assert_ok(client, lk_plan_ga_ask(client, policy, by_plans, values, &ask));
    assert_ok(client, lk_plan_ga_tell(client, policy, by_plans, values, &tell));
    lk_completion done = run_patiently(client, tell);
    ck_assert(isnan(done.results[0].real) && done.results[1].integer == -1 && done.results[2].integer == 1);
    /* A genome's one gene is its fitness. */
    for (int generation = 0; generation < 5; generation++) {
        double genomes[4];
        assert_refused(client, lk_population_tell(by_arrays, policy, (double[4]){0}), LK_ERR_ARGUMENT,
                       "ask before each tell");
        assert_ok(client, lk_population_ask(by_arrays, policy, genomes));
        assert_ok(client, lk_population_tell(by_arrays, policy, genomes));
        run_patiently(client, ask);
        ck_assert_mem_eq(lk_buffer_data(values), genomes, sizeof genomes);
        done = run_patiently(client, tell);
        ck_assert(done.results[1].integer == generation && done.results[2].integer == 0);
    }
    census_assert_same(client, by_arrays, by_plans);
    assert_refused(client, lk_population_ask(by_arrays, policy, NULL), LK_ERR_ARGUMENT, "genomes is NULL");
    assert_refused(client, lk_population_tell(by_arrays, policy, NULL), LK_ERR_ARGUMENT, "fitness is NULL");
}

/* Handles count up, so a new plan's tells how many have been made. */
static uint64_t next_handle(lk_client *client)
{
    lk_plan *plan = noop_plan(client, lk_policy_default());
    uint64_t handle = lk_plan_id(plan);
    lk_plan_free(plan);
    return handle;
}

CLIENT_TEST(loop_on_host_arrays_makes_no_new_buffers_or_plans, "")
{
    lk_population *population = census_create(client, own);
    uint64_t before = 0;
    for (int generation = 0; generation < 4; generation++) {
        census_advance(client, population, 1);
        census_take(client, population);
        if (generation == 0)
            before = next_handle(client);
    }
    ck_assert_uint_eq(next_handle(client), before + 1);
    lk_population_free(population);
    await_empty(client);
}

TRANSPORT_TEST(each_call_follows_its_own_policy, "--sms 2")
{
    lk_population *population = census_create(client, own);
    double first[4], genomes[4] = {0};
    assert_ok(client, lk_population_ask(population, lk_policy_default(), first));
    lk_policy hurried = lk_with_deadline_us(lk_policy_default(), 0.001);
    assert_refused(client, lk_population_ask(population, hurried, genomes), LK_LATE, "missed its deadline");
    ck_assert_mem_eq(genomes, first, sizeof first);
    assert_status(client, lk_population_tell(population, hurried, genomes), LK_LATE);
    lk_ga_reading reading = {.generation = 99};
    assert_status(client, lk_population_read(population, hurried, &reading), LK_LATE);
    ck_assert_int_eq(reading.generation, 0);

    /* The second partition is another one, though its name is the same. */
    for (int round = 0; round < 2; round++) {
        assert_ok(client, lk_partition_create(client, "brief", &(lk_partition){.sms = 1}));
        assert_ok(client, lk_population_ask(population, policy_on("brief"), genomes));
        assert_ok(client, lk_partition_delete(client, "brief"));
    }
    genomes[0] = -1;
    assert_refused(client, lk_population_ask(population, policy_on("brief"), genomes), LK_ERR_NOT_FOUND,
                   "brief");
    ck_assert_double_eq(genomes[0], -1);
    assert_ok(client, lk_population_ask(population, lk_policy_default(), genomes));
}

TRANSPORT_TEST(one_call_form_gives_what_the_steps_give, "")
{
    lk_population *population = census_create(client, onemax);
    census_advance(client, population, 3);
    struct census wanted = census_take(client, population);
    lk_population_free(population);

    lk_policy policies[] = {lk_policy_default(), lk_with_deadline_us(lk_policy_default(), 0.001)};
    for (int late = 0; late < 2; late++) {
        uint8_t genomes[16 * 24] = {0};
        lk_ga_reading reading = {.genomes = genomes};
        assert_status(client,
                      lk_ga_once(client, policies[late], &onemax, &(lk_ga){.generations = 3}, &reading),
                      late ? LK_LATE : LK_OK);
        ck_assert(reading.generation == 3 && reading.best_fitness == wanted.best_fitness);
        ck_assert_mem_eq(genomes, wanted.genomes, sizeof genomes);
    }
    assert_status(client, lk_ga_once(client, policies[0], &own, &(lk_ga){0}, &(lk_ga_reading){0}),
                  LK_ERR_ARGUMENT);
    await_empty(client);
}

SUITE(client_generations)
{
    suite_add(each_stop_is_sent_alone_and_none_means_generation_zero, EACH_BACKEND);
    suite_add(bad_stops_and_strangers_are_refused, ONCE);
    suite_add(host_arrays_and_plans_ask_and_tell_alike, EACH_BACKEND);
    suite_add(loop_on_host_arrays_makes_no_new_buffers_or_plans, EACH_BACKEND);
    suite_add(each_call_follows_its_own_policy, EACH_BACKEND);
    suite_add(one_call_form_gives_what_the_steps_give, EACH_BACKEND);
}
