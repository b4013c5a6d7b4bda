#include "tests/kernels/ga_herd.h"

#include <stdio.h>
#include <stdlib.h>

#include "protocol/genetics.h"

static double *doubles(size_t count)
{
    double *array = calloc(count, sizeof *array);
    ck_assert_ptr_nonnull(array);
    return array;
}

struct herd *herd_create(lk_client *client, lk_ga_problem problem)
{
    struct herd *herd = malloc(sizeof *herd);
    ck_assert_ptr_nonnull(herd);
    lk_population *population = census_create(client, problem);
    size_t genes = (size_t)problem.genes, size = (size_t)problem.size;
    *herd = (struct herd){client,
                          population,
                          lk_population_get_problem(population),
                          genes,
                          size,
                          .genomes = doubles(size * genes),
                          .fitness = doubles(size),
                          .best_genome = doubles(genes)};
    herd->problem.low = problem.low;
    herd->problem.high = problem.high;
    herd->problem.bounds = problem.bounds;
    herd->problem.distances = problem.distances;
    const lk_ga_problem *in_force = &herd->problem;
    snprintf(herd->name, sizeof herd->name, "%s %s, %zu x %zu %s%s, %s, %s", goal_names[in_force->goal],
             fitness_names[in_force->fitness], size, genes, genome_names[in_force->genome],
             problem.precision == LK_F32 ? " in f32" : "", crossover_names[in_force->options.crossover],
             mutation_names[in_force->options.mutation]);
    return herd;
}

void herd_free(struct herd *herd)
{
    lk_population_free(herd->population);
    free(herd->genomes);
    free(herd->fitness);
    free(herd->best_genome);
    free(herd);
}

double *herd_genome(const struct herd *herd, size_t individual)
{
    return &herd->genomes[individual * herd->genes];
}

/* Frees the elements. */
static void widen(const struct herd *herd, void *elements, double *genes, size_t count)
{
    lk_element element = lk_population_element(herd->population);
    for (size_t i = 0; i < count; i++)
        genes[i] = element == LK_U8    ? (double)((uint8_t *)elements)[i]
                   : element == LK_I32 ? (double)((int32_t *)elements)[i]
                   : element == LK_F32 ? (double)((float *)elements)[i]
                                       : ((double *)elements)[i];
    free(elements);
}

void herd_read(struct herd *herd)
{
    lk_ga_reading reading = {.best_genome = doubles(herd->genes),
                             .genomes = doubles(herd->size * herd->genes),
                             .fitness = herd->fitness,
                             .history = herd->history,
                             .history_room = HERD_ROWS};
    assert_ok(herd->client, lk_population_read(herd->population, lk_policy_default(), &reading));
    widen(herd, reading.best_genome, herd->best_genome, herd->genes);
    widen(herd, reading.genomes, herd->genomes, herd->size * herd->genes);
    herd->history_count = reading.history_count;
    herd->generation = reading.generation;
    herd->best_generation = reading.best_generation;
    herd->best_fitness = reading.best_fitness;
}

void herd_advance(struct herd *herd, int64_t generations)
{
    census_run(herd->client, (lk_ga){herd->population, .generations = generations});
    herd_read(herd);
}

void herd_ask(struct herd *herd)
{
    void *elements = doubles(herd->size * herd->genes);
    assert_ok(herd->client, lk_population_ask(herd->population, lk_policy_default(), elements));
    widen(herd, elements, herd->genomes, herd->size * herd->genes);
}

void herd_tell(struct herd *herd)
{
    assert_ok(herd->client, lk_population_tell(herd->population, lk_policy_default(), herd->fitness));
}

void herd_put(struct herd *herd)
{
    lk_element element = lk_population_element(herd->population);
    void *elements = doubles(herd->size * herd->genes);
    for (size_t i = 0; i < herd->size * herd->genes; i++) {
        if (element == LK_U8)
            ((uint8_t *)elements)[i] = (uint8_t)herd->genomes[i];
        else if (element == LK_I32)
            ((int32_t *)elements)[i] = (int32_t)herd->genomes[i];
        else if (element == LK_F32)
            ((float *)elements)[i] = (float)herd->genomes[i];
        else
            ((double *)elements)[i] = herd->genomes[i];
    }
    assert_ok(herd->client,
              lk_population_put(herd->population, lk_policy_default(), 0, herd->size, elements,
                                herd->problem.fitness == LK_FITNESS_OWN ? herd->fitness : NULL));
    free(elements);
}

void herd_breed(struct herd *herd)
{
    herd_put(herd);
    herd_ask(herd);
    herd_tell(herd);
    herd_ask(herd);
}

void herd_assert_valid(const struct herd *herd)
{
    const lk_ga_problem *problem = &herd->problem;
    bool is_order = problem->genome == LK_GENOME_PERMUTATION;
    double high = is_order ? (double)herd->genes - 1 : problem->genome == LK_GENOME_BITS ? 1 : problem->high;
    const double common[] = {problem->low, high};
    size_t *seen_in = calloc(herd->genes, sizeof *seen_in);
    ck_assert_ptr_nonnull(seen_in);
    for (size_t i = 0; i < herd->size; i++)
        for (size_t gene = 0; gene < herd->genes; gene++) {
            const double *bounds = problem->bounds ? &problem->bounds[2 * gene] : common;
            double value = herd_genome(herd, i)[gene];
            require(value >= bounds[0] && value <= bounds[1],
                    "%s: gene %zu of individual %zu is %.17g, outside %.17g..%.17g", herd->name, gene, i,
                    value, bounds[0], bounds[1]);
            if (!is_order)
                continue;
            require(seen_in[(size_t)value] <= i, "%s: individual %zu repeats %g", herd->name, i, value);
            seen_in[(size_t)value] = i + 1;
        }
    free(seen_in);
}

#define assert_same(array, count)                                                                        \
    ck_assert_msg(memcmp((void *)herd->array, (void *)other->array, (count) * sizeof *herd->array) == 0, \
                  "%s: " #array " differs in generation %lld", herd->name, (long long)herd->generation)

void herd_assert_same(const struct herd *herd, const struct herd *other)
{
    ck_assert_int_eq(herd->generation, other->generation);
    assert_same(genomes, herd->size * herd->genes);
    assert_same(fitness, herd->size);
    assert_same(best_genome, herd->genes);
    ck_assert_uint_eq(herd->history_count, other->history_count);
    assert_same(history, herd->history_count);
    ck_assert_int_eq(herd->best_generation, other->best_generation);
    ck_assert(herd->generation < 0 || herd->best_fitness == other->best_fitness);
}

int64_t herd_tour_length(const struct herd *herd, const double *tour)
{
    int64_t length = 0;
    for (size_t i = 0; i < herd->genes && herd->genes > 1; i++)
        length +=
            herd->problem.distances[(size_t)tour[i] * herd->genes + (size_t)tour[(i + 1) % herd->genes]];
    return length;
}

int32_t *random_distances(size_t cities, int64_t least, int64_t most, bool is_symmetric)
{
    int32_t *distances = calloc(cities * cities, sizeof *distances);
    ck_assert_ptr_nonnull(distances);
    unsigned short seed[3] = {1, 2, (unsigned short)cities};
    for (size_t from = 0; from < cities; from++)
        for (size_t to = 0; to < cities; to++)
            distances[from * cities + to] =
                is_symmetric && to < from
                    ? distances[to * cities + from]
                    : (int32_t)(least + (int64_t)(erand48(seed) * (double)(most - least + 1)));
    return distances;
}
