/* The best individual that a population has had: in the report, and as -o. */
#ifndef LKCTL_GA_BEST_H
#define LKCTL_GA_BEST_H

#include "client/lkctl/session.h"

struct best {
    lk_ga_problem problem;
    lk_ga_reading reading; /* its generation is -1 while nobody has a fitness */
    struct array genome;
};

/* The caller frees the genome, whatever the outcome. */
enum exit_status best_read(const struct session *session, lk_population *population, struct best *best);

void best_describe(const struct best *best, json_t *result);

/* `points` are the cities' places for a picture, or NULL. */
enum exit_status best_save(const struct best *best, const double *points, const char *path);

/* A result's genome as text for people, cut to about a line. */
json_t *best_abridge(json_t *genome);

#endif
