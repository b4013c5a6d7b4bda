/* What decides a population's generations, in the words of the command line. */
#ifndef LKCTL_GA_SETTINGS_H
#define LKCTL_GA_SETTINGS_H

#include "client/lkctl/options.h"

#define PROBLEM_SETTINGS OPTION_PROBLEM, OPTION_GENOME, OPTION_GENES, OPTION_POPULATION, OPTION_SEED
#define OPERATOR_SETTINGS                                                                            \
    OPTION_TOURNAMENT, OPTION_ELITES, OPTION_CROSSOVER, OPTION_CROSSOVER_RATE, OPTION_CROSSOVER_ETA, \
        OPTION_MUTATION, OPTION_MUTATION_RATE, OPTION_MUTATION_ETA, OPTION_SIGMA, OPTION_ISLANDS,    \
        OPTION_MIGRANTS, OPTION_MIGRATION_INTERVAL, OPTION_LOCAL_SEARCH

/* The problem that the options ask for, without bounds and distances. */
lk_ga_problem settings_wanted(const struct options *options);

/* For the report. */
json_t *settings_describe(const lk_ga_problem *problem);

/* Refuses an option that asks for something other than the checkpoint of --resume has. */
enum exit_status settings_match(const struct options *options, const lk_ga_problem *saved);

#endif
