/* The values or slopes that --boundary-values gives. */
#ifndef LKCTL_WALLS_H
#define LKCTL_WALLS_H

#include "client/lkctl/problem.h"
#include "client/lkctl/session.h"

/* Lays them out as lk_poisson's `boundary_values`. The caller frees the array, whatever the outcome. */
enum exit_status walls_take(const struct session *session, const struct problem *problem,
                            struct array *walls);

#endif
