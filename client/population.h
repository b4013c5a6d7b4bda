/* What liblk's files about genetic algorithms share. */
#ifndef CLIENT_POPULATION_H
#define CLIENT_POPULATION_H

#include "client/errand.h"
#include "client/traits.h"

struct lk_population {
    struct held held;
    struct traits traits;
    struct errand ask, tell, read;
};

/* ---- population.c ---- */

/* The arrays of a population's state. */
enum part { PART_BOUNDS, PART_GENOMES, PART_SCORES, PART_BEST_GENOME, PART_STATISTICS, PARTS };

/* Its name as an argument of `create`, its type and its length. `rows` are those of the statistics. */
struct host_array part_array(const struct traits *traits, enum part part, size_t rows);

/* Where a new population starts. Zeros mean random individuals, and the problem's own bounds. */
struct state {
    struct host_array parts[PARTS];
    bool scored; /* it has reached generation 0, and the rest count */
    int64_t generation, best_generation;
    double best_fitness;
};

lk_status population_create(lk_client *client, const lk_ga_problem *problem, const struct state *state,
                            lk_population **population);

/* ---- own_fitness.c ---- */

/* lk_plan_ga() with a kernel, once the stops and the population's owner have been checked. */
lk_status own_fitness_plan(lk_client *client, lk_policy policy, const lk_ga *ga, lk_plan **plan);

/* ---- reading.c ---- */

/*
 * Runs one ga_read for the parts that are `wanted`, with at most `rows` of statistics. The state's arrays lie
 * in the errand's buffers.
 */
lk_status state_read(lk_population *population, struct errand *errand, lk_policy policy,
                     const bool wanted[PARTS], size_t rows, struct state *state);

#endif
