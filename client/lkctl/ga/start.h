/* --start: individuals of the user's own. */
#ifndef LKCTL_GA_START_H
#define LKCTL_GA_START_H

#include "client/lkctl/session.h"

struct start {
    size_t count;
    void *genomes; /* in the population's element */
};

/* Reads them to suit the population. The caller frees the genomes, whatever the outcome. */
enum exit_status start_read(const struct session *session, lk_population *population, struct start *start);

/* They replace its last individuals. */
enum exit_status start_put(const struct session *session, const struct start *start,
                           lk_population *population);

#endif
