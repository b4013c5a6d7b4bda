/* Making populations, reading them, and putting individuals in. */
#include <math.h>
#include <stdlib.h>

#include "tests/client/census.h"

static const lk_ga_problem sphere = {LK_FITNESS_SPHERE, .genes = 3, .size = 16, .low = -4, .high = 4};

static void assert_options_stay(lk_client *client, const lk_ga_options *options)
{
    lk_ga_problem problem = {LK_FITNESS_SPHERE, .genes = 3, .size = 64, .options = *options};
    lk_ga_options got = lk_population_get_problem(census_create(client, problem)).options;
    ck_assert_mem_eq(&got, options, sizeof got);
}

CLIENT_TEST(options_that_are_set_stay_and_none_comes_back_as_none, "")
{
    /* No two are equal, so none can pass for another. */
    static lk_ga_options options = {.seed = INT64_MAX,
                                    .tournament = 5,
                                    .elites = 3,
                                    .crossover = LK_CROSSOVER_SBX,
                                    .mutation = LK_MUTATION_GAUSSIAN,
                                    .crossover_rate = 0.75,
                                    .mutation_rate = 0.125,
                                    .crossover_eta = 9,
                                    .mutation_eta = 11,
                                    .sigma = 0.3,
                                    .islands = 4,
                                    .migrants = 2,
                                    .migration_interval = 7,
                                    .local_search = LK_LOCAL_SEARCH_OFF,
                                    .history = 33};
    assert_options_stay(client, &options);
    options.seed = 0;
    options.elites = options.migrants = LK_NONE;
    options.crossover_rate = options.mutation_rate = options.crossover_eta = options.mutation_eta = LK_NONE;
    assert_options_stay(client, &options);
}

CLIENT_TEST(problem_in_force_makes_the_same_population_again, "")
{
    const struct {
        lk_ga_problem problem;
        lk_element element;
    } cases[] = {
        {{LK_FITNESS_ONEMAX, .genes = 20, .size = 16}, LK_U8},
        {{LK_FITNESS_ACKLEY, .genes = 5, .size = 16, .options.elites = LK_NONE}, LK_F64},
        {{LK_FITNESS_RASTRIGIN, .genes = 5, .size = 16, .precision = LK_F32}, LK_F32},
        {{LK_FITNESS_OWN, LK_GENOME_INTEGERS, .genes = 5, .size = 16, .high = 9}, LK_I32},
        {{LK_FITNESS_TSP, .genes = CENSUS_GENES, .size = 8, .distances = census_distances()}, LK_I32},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        lk_population *first = census_create(client, cases[i].problem);
        ck_assert_int_eq(lk_population_element(first), cases[i].element);
        lk_ga_problem again = lk_population_get_problem(first);
        ck_assert(again.genome && again.goal && again.options.crossover && again.options.tournament > 0);
        ck_assert(!again.distances && again.high == 0);
        again.high = cases[i].problem.high;
        again.distances = cases[i].problem.distances;
        lk_population *second = census_create(client, again);
        census_advance(client, first, 3);
        census_advance(client, second, 3);
        census_assert_same(client, first, second);
        lk_population_free(first);
        lk_population_free(second);
    }
    lk_population_free(NULL);
    await_empty(client);
}

CLIENT_TEST(bad_problem_is_refused_before_its_arrays_are_read, "")
{
    static const double one_bound[2] = {0, 1};
    static const int32_t one_distance[1];
    static const struct {
        lk_ga_problem problem;
        const char *cause;
    } cases[] = {
        {{.genes = 0, .size = 8}, "genes is 0"},
        {{.genes = -1, .size = 8, .bounds = one_bound}, "genes is -1"},
        {{.genes = INT64_C(1) << 32, .size = 8, .bounds = one_bound}, "outside 1..16384"},
        {{LK_FITNESS_TSP, .genes = 8193, .size = 8, .distances = one_distance}, "outside 1..8192"},
        {{LK_FITNESS_TSP, .genes = 8000, .size = -8, .distances = one_distance}, "size is -8"},
        {{LK_FITNESS_TSP, .genes = 8, .size = 8}, "distances"},
        {{(lk_fitness)7, .genes = 1, .size = 8}, "fitness is 7, which is no lk_fitness"},
        {{.genes = 1, .size = 8, .options.local_search = (lk_local_search)-1}, "no lk_local_search"},
        {{.genes = 1, .size = 8, .precision = (lk_element)99}, "precision must be LK_F32 or LK_F64"},
        {{LK_FITNESS_SPHERE, .genes = 1, .size = 8, .options.elites = -2}, "elites is -2"},
        {{LK_FITNESS_SPHERE, .genes = 1, .size = 8, .options.tournament = LK_NONE}, "tournament is 0"},
        {{LK_FITNESS_SPHERE, .genes = 1, .size = 8, .options.mutation_rate = -0.5}, "mutation_rate"},
        {{LK_FITNESS_SPHERE, .genes = 1, .size = 8, .options.crossover_rate = NAN}, "crossover_rate"},
        {{LK_FITNESS_SPHERE, .genes = 1, .size = 8, .low = 1}, "low"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        lk_population *population = (lk_population *)client;
        assert_refused(client, lk_population_create(client, &cases[i].problem, &population), LK_ERR_ARGUMENT,
                       cases[i].cause);
        ck_assert_ptr_null(population);
    }
    await_empty(client);
}

CLIENT_TEST(population_outlives_its_client_by_name_or_with_a_detached_job, "")
{
    lk_client *maker = client_connect("socket");
    lk_ga ga = {census_create(maker, sphere), .generations = 4};
    lk_plan *plan = NULL;
    uint64_t id = 0;
    lk_arg output = lk_arg_population("herd", ga.population);
    assert_ok(maker, lk_population_keep(ga.population, "kept"));
    assert_ok(maker, lk_plan_ga(maker, lk_policy_default(), &ga, &plan));
    assert_ok(maker, lk_detach(plan, &output, 1, NULL, &id));
    lk_disconnect(maker);

    lk_population *named = NULL, *detached = NULL, *own = census_create(client, sphere);
    lk_graph *graph = NULL;
    census_advance(client, own, 4);
    assert_ok(client, lk_detached_wait(client, id, PATIENCE_US, NULL, NULL));
    assert_ok(client, lk_detached_population(client, id, "herd", &detached));
    assert_ok(client, lk_population_open(client, "kept", &named));
    census_assert_same(client, own, named);
    census_assert_same(client, own, detached);
    assert_refused(client, lk_graph_open(client, "kept", &graph), LK_ERR_ARGUMENT, "not a graph");
    assert_status(client, lk_population_open(client, "absent", &named), LK_ERR_NOT_FOUND);
    ck_assert_ptr_null(named);
}

TRANSPORT_TEST(new_population_reads_as_generation_minus_one, "")
{
    struct census census = census_take(client, census_create(client, sphere));
    ck_assert_int_eq(census.generation, -1);
    ck_assert_double_nan(census.best_fitness);
    ck_assert_uint_eq(census.history_count, 0);
    ck_assert(census.bounds[4] == -4 && census.bounds[5] == 4 && census.bounds[6] == 0);
}

static double squares(const double *genome)
{
    return genome[0] * genome[0] + genome[1] * genome[1] + genome[2] * genome[2];
}

TRANSPORT_TEST(reading_puts_each_thing_in_its_place, "")
{
    lk_population *population = census_create(client, sphere);
    census_advance(client, population, 5);
    struct census census = census_take(client, population);
    double least = INFINITY, most = 0, mean = 0, variance = 0;
    for (int i = 0; i < 16; i++) {
        ck_assert_double_eq_tol(census.fitness[i], squares(&census.genomes[3 * i]), 1e-12);
        least = fmin(least, census.fitness[i]);
        most = fmax(most, census.fitness[i]);
        mean += census.fitness[i] / 16;
    }
    for (int i = 0; i < 16; i++)
        variance += pow(census.fitness[i] - mean, 2) / 16;
    ck_assert(census.generation == 5 && census.history_count == 6);
    const lk_ga_statistics *last = &census.history[5];
    ck_assert(last->generation == 5 && last->best == least && last->worst == most);
    ck_assert_double_eq_tol(last->mean, mean, 1e-9);
    ck_assert_double_eq_tol(last->variance, variance, 1e-9);
    ck_assert_double_eq_tol(census.best_fitness, squares(census.best_genome), 1e-12);
    ck_assert_double_eq(census.history[census.best_generation].best, census.best_fitness);
}

CLIENT_TEST(history_gives_the_latest_that_fit_and_are_kept, "")
{
    lk_ga_problem problem = sphere;
    problem.options.history = 6;
    lk_population *population = census_create(client, problem);
    census_advance(client, population, 20);
    static const size_t rooms[] = {2, 0, SIZE_MAX, 6, 1};
    for (size_t i = 0; i < COUNT(rooms); i++) {
        lk_ga_statistics history[7] = {0};
        lk_ga_reading reading = {.history = history, .history_room = rooms[i], .history_count = 99};
        assert_ok(client, lk_population_read(population, lk_policy_default(), &reading));
        int64_t count = rooms[i] < 6 ? (int64_t)rooms[i] : 6;
        ck_assert_int_eq(reading.history_count, count);
        for (int64_t row = 0; row < 7; row++)
            ck_assert_int_eq(history[row].generation, row < count ? 21 - count + row : 0);
    }
}

CLIENT_TEST(large_reading_leaves_no_buffers_behind, "")
{
    enum { GENES = 1024, SIZE = 520 };
    lk_population *population = census_create(
        client, (lk_ga_problem){LK_FITNESS_SPHERE, .genes = GENES, .size = SIZE, .low = 1, .high = 2});
    double *genomes = calloc((size_t)GENES * SIZE, sizeof *genomes);
    assert_ok(client,
              lk_population_read(population, lk_policy_default(), &(lk_ga_reading){.genomes = genomes}));
    ck_assert_double_ge(genomes[GENES * SIZE - 1], 1);
    free(genomes);
    await_status(client, "shared_bytes", 0);
}

TRANSPORT_TEST(put_replaces_those_from_first_on_or_the_last, "")
{
    lk_population *population = census_create(client, sphere);
    lk_policy policy = lk_policy_default();
    static const double two[] = {1, 2, 3, 0, 0, 0};
    census_advance(client, population, 1);
    assert_ok(client, lk_population_put(population, policy, LK_NONE, 2, two, NULL));
    assert_ok(client, lk_population_put(population, policy, 0, 1, two, NULL));
    struct census census = census_take(client, population);
    ck_assert_mem_eq(&census.genomes[3 * 14], two, sizeof two);
    ck_assert(census.fitness[0] == 14 && census.fitness[14] == 14 && census.best_fitness == 0);

    assert_refused(client, lk_population_put(population, policy, 0, 0, two, NULL), LK_ERR_ARGUMENT,
                   "count is 0");
    assert_refused(client, lk_population_put(population, policy, 0, SIZE_MAX, two, NULL), LK_ERR_ARGUMENT,
                   "outside 1..16");
    assert_refused(client, lk_population_put(population, policy, 0, 1, NULL, NULL), LK_ERR_ARGUMENT, "NULL");
    assert_refused(client, lk_population_put(population, policy, -2, 1, two, NULL), LK_ERR_ARGUMENT, "first");
    assert_status(client, lk_population_put(population, policy, 15, 2, two, NULL), LK_ERR_ARGUMENT);
}

CLIENT_TEST(put_takes_an_own_fitness_and_ranks_last_without_one, "")
{
    lk_population *population = census_create(client, (lk_ga_problem){.genes = 1, .size = 8, .high = 9});
    census_advance(client, population, 1);
    assert_ok(client,
              lk_population_put(population, lk_policy_default(), 2, 2, (double[]){5, 6}, (double[]){-1, -2}));
    assert_ok(client, lk_population_put(population, lk_policy_default(), 2, 1, (double[]){7}, NULL));
    struct census census = census_take(client, population);
    ck_assert(census.genomes[2] == 7 && isnan(census.fitness[2]) && census.fitness[3] == -2);
    ck_assert(census.best_fitness == -2 && census.best_genome[0] == 6);
}

TRANSPORT_TEST(refused_put_names_the_genome_and_its_fault, "")
{
    const struct {
        lk_ga_problem problem;
        const void *genomes;
        const char *cause;
    } cases[] = {
        {{.genome = LK_GENOME_BITS}, (uint8_t[]){0, 1, 1, 2}, "genome 1: gene 1 is 2, not 0 or 1"},
        {{.genome = LK_GENOME_PERMUTATION}, (int32_t[]){1, 0, 1, 1}, "genome 1: gene 1 repeats 1"},
        {{.genome = LK_GENOME_PERMUTATION}, (int32_t[]){-1, 0, 0, 1}, "genome 0: gene 0 is -1, outside 0..1"},
        {{.genome = LK_GENOME_INTEGERS, .bounds = (double[]){0, 9, -3, 3}},
         (int32_t[]){9, -3, 4, 4},
         "genome 1: gene 1 is 4, outside its bounds -3..3"},
        {{.precision = LK_F32, .high = 1},
         (float[]){0, 1, 1.5F, 0},
         "genome 1: gene 0 is 1.5, outside its bounds 0..1"},
        {{.high = 1}, (double[]){0, NAN, 0, 0}, "genome 0: gene 1 is nan"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        lk_ga_problem problem = cases[i].problem;
        problem.genes = 2;
        problem.size = 8;
        lk_population *population = census_create(client, problem),
                      *untouched = census_create(client, problem);
        assert_refused(client,
                       lk_population_put(population, lk_policy_default(), 3, 2, cases[i].genomes, NULL),
                       LK_ERR_ARGUMENT, cases[i].cause);
        census_assert_same(client, population, untouched);
        lk_population_free(population);
        lk_population_free(untouched);
    }
    await_empty(client);
}

SUITE(client_population)
{
    suite_add(options_that_are_set_stay_and_none_comes_back_as_none, ONCE);
    suite_add(problem_in_force_makes_the_same_population_again, EACH_BACKEND);
    suite_add(bad_problem_is_refused_before_its_arrays_are_read, ONCE);
    suite_add(population_outlives_its_client_by_name_or_with_a_detached_job, EACH_BACKEND);
    suite_add(new_population_reads_as_generation_minus_one, EACH_BACKEND);
    suite_add(reading_puts_each_thing_in_its_place, EACH_BACKEND);
    suite_add(history_gives_the_latest_that_fit_and_are_kept, EACH_BACKEND);
    suite_add(large_reading_leaves_no_buffers_behind, EACH_BACKEND);
    suite_add(put_replaces_those_from_first_on_or_the_last, EACH_BACKEND);
    suite_add(put_takes_an_own_fitness_and_ranks_last_without_one, EACH_BACKEND);
    suite_add(refused_put_names_the_genome_and_its_fault, EACH_BACKEND);
}
