/* A Poisson solver in the daemon, with the options that --method, --options and --tune choose. */
#ifndef LKCTL_SOLVER_H
#define LKCTL_SOLVER_H

#include "client/lkctl/problem.h"
#include "client/lkctl/session.h"

/* Refuses a --tune that could not be written. */
enum exit_status solver_check(const struct session *session);

/* What --method and --options ask for, if they agree. */
enum exit_status solver_options(const struct options *options, lk_solver_options *wanted);

/* --tune fills in what `wanted` leaves open, for a grid in `place`, and writes its file. */
enum exit_status solver_create(const struct session *session, const struct problem *problem,
                               lk_solver_options wanted, lk_place place, lk_solver **solver);

#endif
