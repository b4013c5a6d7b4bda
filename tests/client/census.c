#include "tests/client/census.h"

#include <math.h>
#include <stdlib.h>

#include "protocol/element.h"

struct census census_take(lk_client *client, lk_population *population)
{
    lk_ga_problem problem = lk_population_get_problem(population);
    ck_assert(problem.genes <= CENSUS_GENES && problem.size <= CENSUS_SIZE);
    bool bounded = problem.genome == LK_GENOME_INTEGERS || problem.genome == LK_GENOME_REALS;
    struct census census = {0};
    lk_ga_reading reading = {.best_genome = census.best_genome,
                             .genomes = census.genomes,
                             .fitness = census.fitness,
                             .bounds = bounded ? census.bounds : NULL,
                             .history = census.history,
                             .history_room = CENSUS_ROWS};
    assert_ok(client, lk_population_read(population, lk_policy_default(), &reading));
    census.history_count = reading.history_count;
    census.generation = reading.generation;
    census.best_generation = reading.best_generation;
    census.best_fitness = reading.best_fitness;
    return census;
}

#define assert_same(a, b, field) \
    ck_assert_msg(memcmp((void *)&(a).field, (void *)&(b).field, sizeof(a).field) == 0, #field " differs")

void census_assert_same(lk_client *client, lk_population *a, lk_population *b)
{
    lk_ga_problem ours = lk_population_get_problem(a), theirs = lk_population_get_problem(b);
    ck_assert(ours.fitness == theirs.fitness && ours.genome == theirs.genome && ours.goal == theirs.goal);
    ck_assert(ours.genes == theirs.genes && ours.size == theirs.size && ours.precision == theirs.precision);
    assert_same(ours, theirs, options);

    struct census left = census_take(client, a), right = census_take(client, b);
    ck_assert_int_eq(left.generation, right.generation);
    ck_assert_int_eq(left.best_generation, right.best_generation);
    ck_assert_uint_eq(left.history_count, right.history_count);
    assert_same(left, right, genomes);
    assert_same(left, right, fitness);
    assert_same(left, right, bounds);
    assert_same(left, right, best_genome);
    assert_same(left, right, best_fitness);
    assert_same(left, right, history);
}

lk_population *census_create(lk_client *client, lk_ga_problem problem)
{
    lk_population *population = NULL;
    assert_ok(client, lk_population_create(client, &problem, &population));
    return population;
}

lk_completion census_run(lk_client *client, lk_ga ga)
{
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_ga(client, lk_policy_default(), &ga, &plan));
    lk_completion completion = run_patiently(client, plan);
    lk_plan_free(plan);
    return completion;
}

static void ask_and_tell(lk_client *client, lk_population *population)
{
    lk_ga_problem problem = lk_population_get_problem(population);
    size_t bytes = (size_t)problem.genes * element_size(lk_population_element(population));
    unsigned char genomes[CENSUS_SIZE * CENSUS_GENES * sizeof(double)];
    double fitness[CENSUS_SIZE];
    assert_ok(client, lk_population_ask(population, lk_policy_default(), genomes));
    for (size_t i = 0; i < (size_t)problem.size; i++) {
        size_t sum = 0;
        for (size_t byte = 0; byte < bytes; byte++)
            sum += (byte + 1) * genomes[i * bytes + byte];
        fitness[i] = sum % 11 ? (double)sum : NAN;
    }
    assert_ok(client, lk_population_tell(population, lk_policy_default(), fitness));
}

void census_advance(lk_client *client, lk_population *population, int64_t generations)
{
    if (lk_population_get_problem(population).fitness != LK_FITNESS_OWN) {
        census_run(client, (lk_ga){population, .generations = generations});
        return;
    }
    for (int64_t i = 0; i < generations; i++)
        ask_and_tell(client, population);
}

const int32_t *census_distances(void)
{
    static int32_t distances[CENSUS_GENES * CENSUS_GENES];
    unsigned seed = 7;
    for (int from = 0; from < CENSUS_GENES; from++)
        for (int to = 0; to < from; to++)
            distances[from * CENSUS_GENES + to] = distances[to * CENSUS_GENES + from] =
                1 + rand_r(&seed) % 999;
    return distances;
}
