/* Small populations for the tests of liblk, and everything that can be read of one. */
#ifndef TESTS_CENSUS_H
#define TESTS_CENSUS_H

#include "tests/daemon/scene.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { CENSUS_GENES = 24, CENSUS_SIZE = 64, CENSUS_ROWS = 64 }; /* the most that a census holds */

/* What is not filled in is zero. Genes have the population's element, so they may take less room. */
struct census {
    double genomes[CENSUS_SIZE * CENSUS_GENES], best_genome[CENSUS_GENES];
    double fitness[CENSUS_SIZE], bounds[2 * CENSUS_GENES];
    lk_ga_statistics history[CENSUS_ROWS];
    size_t history_count;
    int64_t generation, best_generation;
    double best_fitness;
};

struct census census_take(lk_client *client, lk_population *population);

/* The populations have the same problem, and the same bits in all that a census holds. */
void census_assert_same(lk_client *client, lk_population *a, lk_population *b);

lk_population *census_create(lk_client *client, lk_ga_problem problem);

/* Runs one job, which must end well. */
lk_completion census_run(lk_client *client, lk_ga ga);

/* Goes on by so many generations. An own fitness is told as a sum of the genomes' bytes, with a few NaN. */
void census_advance(lk_client *client, lk_population *population, int64_t generations);

/* Seeded distances between CENSUS_GENES cities. */
const int32_t *census_distances(void);

#endif
