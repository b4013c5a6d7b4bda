/* A problem's population in lkd. */
#ifndef BENCH_POPULATION_H
#define BENCH_POPULATION_H

#include <lk.h>

#include "bench/evolution.h"

/* One job: the problem's generations, after putting its tours in if it has any. */
lk_plan *population_plan(const struct problem *problem, lk_client *client, lk_policy policy,
                         lk_population *population);

/* Dies unless the best genome has the fitness that lkd gives it. Returns that. */
double population_check_best(const struct problem *problem, lk_client *client, lk_policy policy,
                             lk_population *population);

/* Makes one, and checks a first job on it. `record` may be NULL. The caller frees its arrays. */
lk_population *population_start(const struct problem *problem, lk_client *client, lk_policy policy,
                                struct evolution *record);

#endif
