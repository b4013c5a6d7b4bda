/* A fitness from a module's kernel, against the same fitness by ask and tell from the host. */
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/client/census.h"

enum { GENES = 7, SIZE = 61, HOLES = 5 };

static const int32_t weights[GENES] = {3, -1, 4, -1, 5, -9, 2};

static const struct breed {
    const char *kernel;
    lk_ga_problem problem;
} breeds[] = {
    {"of_doubles", {.low = -50, .high = 50}},
    {"of_floats",
     {.low = -50, .high = 50, .precision = LK_F32, .options = {.islands = 3, .migration_interval = 4}}},
    {"of_integers", {.genome = LK_GENOME_INTEGERS, .low = -99, .high = 99, .options.elites = LK_NONE}},
    {"of_integers", {.genome = LK_GENOME_PERMUTATION}},
    {"of_bits", {.genome = LK_GENOME_BITS}},
};

/* Two populations that start alike: jobs advance `ga.population`, and the host `twin`. */
struct pair {
    lk_client *client;
    lk_ga ga;
    lk_arg args[2];
    lk_population *twin;
    int64_t holes;
};

static const lk_info *load_fitness(lk_client *client)
{
    char path[PATH_MAX];
    const lk_info *about = NULL;
    snprintf(path, sizeof path, "%s/client/modules/fitness.c", getenv("LK_TEST_FILES"));
    assert_ok(client, lk_module_load(client, path, NULL, &about));
    return about;
}

static void pair_begin(struct pair *pair, lk_client *client, const struct breed *breed, lk_goal goal)
{
    lk_ga_problem problem = breed->problem;
    problem.genes = GENES;
    problem.size = problem.size ? problem.size : SIZE;
    problem.goal = goal;
    *pair = (struct pair){client,
                          {census_create(client, problem), .kernel = breed->kernel, pair->args, 2},
                          {lk_arg_buffer("weights", buffer_new(client, LK_DEVICE, LK_I32, GENES, weights)),
                           lk_arg_input("holes", 1)},
                          census_create(client, problem),
                          HOLES};
}

static lk_plan *pair_plan(const struct pair *pair, lk_policy policy, lk_ga stops)
{
    lk_plan *plan = NULL;
    stops.population = pair->ga.population;
    stops.kernel = pair->ga.kernel;
    stops.args = pair->ga.args;
    stops.arg_count = pair->ga.arg_count;
    assert_ok(pair->client, lk_plan_ga(pair->client, policy, &stops, &plan));
    assert_ok(pair->client, lk_plan_set_input(plan, 1, (double)pair->holes));
    return plan;
}

static double gene_at(const void *genomes, lk_element element, size_t i)
{
    return element == LK_U8    ? (double)((const uint8_t *)genomes)[i]
           : element == LK_I32 ? (double)((const int32_t *)genomes)[i]
           : element == LK_F32 ? (double)((const float *)genomes)[i]
                               : ((const double *)genomes)[i];
}

static void advance_twin(const struct pair *pair)
{
    double genomes[SIZE * GENES], fitness[SIZE];
    assert_ok(pair->client, lk_population_ask(pair->twin, lk_policy_default(), genomes));
    for (size_t i = 0; i < SIZE; i++) {
        int64_t sum = 0;
        for (size_t k = 0; k < GENES; k++)
            sum += weights[k] *
                   (int64_t)(8 * gene_at(genomes, lk_population_element(pair->twin), i * GENES + k));
        fitness[i] = sum % pair->holes ? (double)sum : NAN;
    }
    assert_ok(pair->client, lk_population_tell(pair->twin, lk_policy_default(), fitness));
}

static lk_ga_reading standing_of(lk_client *client, lk_population *population)
{
    lk_ga_reading reading = {0};
    assert_ok(client, lk_population_read(population, lk_policy_default(), &reading));
    return reading;
}

static void assert_twin_catches_up(const struct pair *pair, int64_t generation)
{
    for (int64_t at = standing_of(pair->client, pair->twin).generation; at < generation; at++)
        advance_twin(pair);
    census_assert_same(pair->client, pair->ga.population, pair->twin);
}

/* Runs a job, which must end for that reason and leave what the host gets. Returns its generation. */
static int64_t run_to(const struct pair *pair, lk_ga stops, lk_ga_stop reason)
{
    lk_plan *plan = pair_plan(pair, lk_policy_default(), stops);
    lk_completion done = run_patiently(pair->client, plan);
    lk_plan_free(plan);
    ck_assert_int_eq(done.results[2].integer, reason);
    assert_twin_catches_up(pair, done.results[1].integer);
    lk_ga_reading wanted = standing_of(pair->client, pair->twin);
    ck_assert_int_eq(done.results[1].integer, wanted.generation);
    ck_assert_mem_eq(&done.results[0].real, &wanted.best_fitness, sizeof(double));
    return wanted.generation;
}

static const lk_goal goals[] = {LK_MINIMISE, LK_MAXIMISE};

CLIENT_TEST(kernel_gives_the_run_of_ask_and_tell_in_one_job_or_several, "")
{
    load_fitness(client);
    for (size_t i = 0; i < 2 * COUNT(breeds); i++) {
        struct pair whole, parts;
        pair_begin(&whole, client, &breeds[i / 2], goals[i % 2]);
        ck_assert_int_eq(run_to(&whole, (lk_ga){.generations = 12}, LK_STOP_GENERATIONS), 12);

        pair_begin(&parts, client, &breeds[i / 2], goals[i % 2]);
        for (int twice = 0; twice < 2; twice++)
            ck_assert_int_eq(run_to(&parts, (lk_ga){0}, LK_STOP_GENERATIONS), 0);
        lk_plan *plan = pair_plan(&parts, lk_policy_default(), (lk_ga){.generations = 4});
        for (int64_t job = 1; job <= 3; job++)
            ck_assert_int_eq(run_patiently(client, plan).results[1].integer, 4 * job);
        census_assert_same(client, parts.ga.population, whole.twin);
    }
}

CLIENT_TEST(target_stops_at_the_first_generation_that_is_as_good, "")
{
    load_fitness(client);
    for (size_t i = 0; i < COUNT(goals); i++) {
        struct pair scout, pair;
        pair_begin(&scout, client, breeds, goals[i]);
        run_to(&scout, (lk_ga){.generations = 9}, LK_STOP_GENERATIONS);
        lk_ga_reading best = standing_of(client, scout.twin);
        ck_assert_int_gt(best.best_generation, 2);

        pair_begin(&pair, client, breeds, goals[i]);
        lk_ga stops = {.generations = 2, .has_target = true, .target = best.best_fitness};
        ck_assert_int_eq(run_to(&pair, stops, LK_STOP_GENERATIONS), 2);
        stops.generations = 0;
        for (int twice = 0; twice < 2; twice++)
            ck_assert_int_eq(run_to(&pair, stops, LK_STOP_TARGET), best.best_generation);
    }
}

CLIENT_TEST(stall_counts_earlier_jobs_and_ranks_between_target_and_generations, "")
{
    enum { STALL = 6 };
    load_fitness(client);
    for (size_t i = 0; i < COUNT(goals); i++) {
        struct pair scout, pair;
        pair_begin(&scout, client, breeds, goals[i]);
        lk_ga_reading end;
        do {
            advance_twin(&scout);
            end = standing_of(client, scout.twin);
        } while (end.generation - end.best_generation < STALL);
        ck_assert_int_eq(run_to(&scout, (lk_ga){.stall = STALL}, LK_STOP_STALL), end.generation);

        pair_begin(&pair, client, breeds, goals[i]);
        run_to(&pair, (lk_ga){.generations = end.generation - 2, .stall = STALL}, LK_STOP_GENERATIONS);
        for (int twice = 0; twice < 2; twice++)
            ck_assert_int_eq(run_to(&pair, (lk_ga){.generations = 2, .stall = STALL}, LK_STOP_STALL),
                             end.generation);
        run_to(&pair, (lk_ga){.stall = STALL, .has_target = true, .target = end.best_fitness},
               LK_STOP_TARGET);
    }
}

CLIENT_TEST(nan_meets_no_target_and_the_first_number_is_an_improvement, "")
{
    load_fitness(client);
    for (size_t i = 0; i < COUNT(goals); i++) {
        struct pair pair;
        pair_begin(&pair, client, breeds, goals[i]);
        lk_ga stops = {.stall = 3, .has_target = true, .target = i ? -INFINITY : INFINITY};
        pair.holes = 1;
        int64_t stalled = run_to(&pair, stops, LK_STOP_STALL);
        lk_ga_reading reading = standing_of(client, pair.twin);
        ck_assert(isnan(reading.best_fitness) && stalled == reading.best_generation + 3);
        pair.holes = HOLES;
        ck_assert_int_eq(run_to(&pair, (lk_ga){.generations = 1, .stall = 4}, LK_STOP_GENERATIONS),
                         stalled + 1);
        ck_assert_int_eq(run_to(&pair, stops, LK_STOP_TARGET), stalled + 1);
    }
}

CLIENT_TEST(budget_ends_each_job_but_never_before_generation_zero, "")
{
    struct pair pair;
    load_fitness(client);
    pair_begin(&pair, client, breeds, LK_MINIMISE);
    for (int twice = 0; twice < 2; twice++)
        ck_assert_int_eq(run_to(&pair, (lk_ga){.budget_us = 1e-6}, LK_STOP_BUDGET), 0);
    ck_assert_int_eq(run_to(&pair, (lk_ga){.generations = 3, .budget_us = 1e9}, LK_STOP_GENERATIONS), 3);
    await_that(run_to(&pair, (lk_ga){.budget_us = 2000}, LK_STOP_BUDGET) > 6);
}

CLIENT_TEST(cancelled_job_is_called_ga_and_leaves_a_whole_generation, "")
{
    struct pair pair;
    load_fitness(client);
    pair_begin(&pair, client, breeds, LK_MINIMISE);
    lk_plan *plan = pair_plan(&pair, lk_policy_default(), (lk_ga){.generations = INT64_MAX});
    for (int round = 0; round < 8; round++) {
        lk_job job = start_running(client, plan);
        ck_assert_str_eq(text_at(lk_info_at(answer_to(client, "jobs"), 0), "kind"), "ga");
        cancel_and_collect(client, job);
        int64_t left = standing_of(client, pair.ga.population).generation;
        assert_twin_catches_up(&pair, left);
        ck_assert_int_eq(run_to(&pair, (lk_ga){.generations = 1}, LK_STOP_GENERATIONS),
                         left < 0 ? 1 : left + 1);
    }
}

static int64_t tiles_so_far(lk_client *client)
{
    const lk_info *module = info_named(answer_to(client, "modules"), "fitness");
    return integer_at(info_named(lk_info_get(module, "kernels"), "of_doubles"), "tiles");
}

CLIENT_TEST(tiles_are_the_policys_or_else_small, "")
{
    static const struct {
        int64_t size, tile, tiles;
    } cases[] = {{SIZE, 0, 2}, {SIZE, 5, 13}, {4096, 0, 128}, {4097, 0, 65}, {200000, 0, 196}};
    load_fitness(client);
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct pair pair;
        pair_begin(&pair, client, &(struct breed){"of_doubles", {.high = 1, .size = cases[i].size}},
                   LK_MINIMISE);
        lk_policy policy = lk_with_range(lk_policy_default(), 2, NULL, (int64_t[]){1, 1});
        int64_t before = tiles_so_far(client);
        run_patiently(
            client, pair_plan(&pair, lk_with_tiling(policy, cases[i].tile > 0, &cases[i].tile), (lk_ga){0}));
        ck_assert_int_eq(tiles_so_far(client) - before, cases[i].tiles);
    }
}

CLIENT_TEST(one_call_form_takes_a_kernel_and_keeps_only_the_callers_things, "")
{
    struct pair pair;
    const lk_info *about = load_fitness(client);
    pair_begin(&pair, client, &breeds[4], LK_MAXIMISE);
    lk_ga_problem problem = lk_population_get_problem(pair.twin);
    lk_ga_reading reading = {0};
    pair.args[1] = lk_arg_real("holes", HOLES);
    pair.ga.stall = 20;
    assert_ok(client, lk_ga_once(client, lk_policy_default(), &problem, &pair.ga, &reading));
    ck_assert_double_eq(reading.best_fitness, 8 * (3 + 4 + 5 + 2));
    ck_assert_str_eq(text_at(about, "name"), "fitness");
    ck_assert_uint_eq(lk_info_count(answer_to(client, "objects")), 3);
}

CLIENT_TEST(kernel_that_does_not_fit_is_told_what_it_needs, "")
{
    struct pair reals, bits;
    load_fitness(client);
    pair_begin(&reals, client, breeds, LK_MINIMISE);
    pair_begin(&bits, client, &breeds[4], LK_MINIMISE);
    lk_population *own = reals.twin;
    lk_population *built_in =
        census_create(client, (lk_ga_problem){LK_FITNESS_SPHERE, .genes = 2, .size = 4});
    const struct {
        lk_ga ga;
        lk_status status;
        const char *cause;
    } cases[] = {
        {{own, .kernel = "absent"}, LK_ERR_NOT_FOUND, "ga: there is no kernel \"absent\""},
        {{own, .kernel = "fill"}, LK_ERR_ARGUMENT, "fill must be a module's kernel with one axis"},
        {{own, .kernel = "has_two_axes"}, LK_ERR_ARGUMENT, "with one axis"},
        {{own, .kernel = "of_floats"}, LK_ERR_ARGUMENT, "LK_READ_ARRAY(double, genomes, ...)"},
        {{bits.twin, .kernel = "of_floats"}, LK_ERR_ARGUMENT, "LK_READ_ARRAY(uint8_t, genomes, ...)"},
        {{own, .kernel = "changes_genomes"}, LK_ERR_ARGUMENT, "LK_READ_ARRAY(double, genomes, ...)"},
        {{own, .kernel = "has_a_gene_each"}, LK_ERR_ARGUMENT, "LK_READ_ARRAY(double, genomes, ...)"},
        {{own, .kernel = "reads_fitness"}, LK_ERR_ARGUMENT, "LK_WRITE(double, fitness, ...)"},
        {{own, .kernel = "counts_fitness"}, LK_ERR_ARGUMENT, "LK_WRITE(double, fitness, ...)"},
        {{own, .kernel = "of_doubles", reals.args, 1}, LK_ERR_ARGUMENT, "ga: of_doubles: holes"},
        {{own, .kernel = "of_doubles", NULL, 1}, LK_ERR_ARGUMENT, "argument 1 has no name"},
        {{own, .kernel = "of_doubles", reals.args, 31}, LK_ERR_LIMIT, "at most 30 further arguments"},
        {{own, .kernel = "of_doubles", (lk_arg[]){lk_arg_real("fitness", 1)}, 1},
         LK_ERR_ARGUMENT,
         "leave fitness out"},
        {{own, .generations = 1}, LK_ERR_ARGUMENT, "name its kernel, or ask and tell"},
        {{built_in, .kernel = "of_doubles"}, LK_ERR_ARGUMENT, "a kernel needs one with LK_FITNESS_OWN"},
        {{built_in, .args = reals.args, 2}, LK_ERR_ARGUMENT, "no kernel to take them"},
    };
    for (const __typeof__(*cases) *it = cases; it < cases + COUNT(cases); it++) {
        lk_plan *plan = NULL;
        assert_refused(client, lk_plan_ga(client, lk_policy_default(), &it->ga, &plan), it->status,
                       it->cause);
    }
}

SUITE(client_own_fitness)
{
    suite_add(kernel_gives_the_run_of_ask_and_tell_in_one_job_or_several, EACH_BACKEND);
    suite_add(target_stops_at_the_first_generation_that_is_as_good, EACH_BACKEND);
    suite_add(stall_counts_earlier_jobs_and_ranks_between_target_and_generations, EACH_BACKEND);
    suite_add(nan_meets_no_target_and_the_first_number_is_an_improvement, EACH_BACKEND);
    suite_add(budget_ends_each_job_but_never_before_generation_zero, EACH_BACKEND);
    suite_add(cancelled_job_is_called_ga_and_leaves_a_whole_generation, EACH_BACKEND);
    suite_add(tiles_are_the_policys_or_else_small, EACH_BACKEND);
    suite_add(one_call_form_takes_a_kernel_and_keeps_only_the_callers_things, EACH_BACKEND);
    suite_add(kernel_that_does_not_fit_is_told_what_it_needs, ONCE);
}
