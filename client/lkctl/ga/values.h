/* The types of value that the options of `ga` take. */
#ifndef LKCTL_GA_VALUES_H
#define LKCTL_GA_VALUES_H

#include "client/lkctl/values.h"

/* Each comment gives the type of the field. */
extern const struct value_type genes_type, population_type, seed_type, generations_type; /* int64_t */
extern const struct value_type tournament_type, kept_type, islands_type;                 /* int64_t */
extern const struct value_type fitness_type, rate_type, eta_type, sigma_type;            /* double */
extern const struct value_type problem_type;                                             /* lk_fitness */
extern const struct value_type bounds_type; /* const char *, for bounds_read() */
/* The enum of that name. */
extern const struct value_type genome_type, crossover_type, mutation_type, local_search_type;

/* Gives the number of pairs in "LOW:HIGH,...", or 0 if the text is bad. `bounds`, unless NULL, gets them. */
size_t bounds_read(const char *text, double *bounds);

#endif
