/* How the host judges what a genetic algorithm has done. */
#ifndef BENCH_EVOLUTION_H
#define BENCH_EVOLUTION_H

#include "bench/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What lkd made of a problem in a first job, for a peer to do alike. */
struct evolution {
    const struct problem *problem;
    lk_ga_problem in_force;
    double low, high; /* of every gene */
    void *founders;
    lk_ga_statistics *history; /* of generation 0, and of each of the job's */
};

/* Each gives NULL, or else what is wrong, valid until the next call of either. */
const char *fitness_fault(const struct problem *problem, const void *genome, double fitness);
const char *evolution_fault(const struct evolution *model, const lk_ga_statistics *history,
                            const void *best_genome, double best_fitness);

#ifdef __cplusplus
}
#endif

#endif
