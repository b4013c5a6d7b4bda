/* A population as the command line has it: new, or from a checkpoint. */
#ifndef LKCTL_GA_POPULATION_H
#define LKCTL_GA_POPULATION_H

#include "client/formats/tsp.h"
#include "client/lkctl/session.h"

/* Checks of the command line that need no daemon. */
enum exit_status population_check(const struct session *session);

/* `tsp` has no cities unless the problem is a tour. */
enum exit_status population_make(const struct session *session, const struct tsp *tsp,
                                 lk_population **population);

/* As an errand. */
enum exit_status population_read(const struct session *session, lk_population *population,
                                 lk_ga_reading *reading);

enum exit_status population_save(const struct session *session, lk_population *population, const char *path);

/* For a call that is given a file or what one held, which is then the likely cause of a refusal. */
enum exit_status population_blame_file(const struct session *session, lk_status outcome, const char *subject);

#endif
