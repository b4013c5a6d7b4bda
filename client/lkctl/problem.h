/* A Poisson problem: from the command line, into the result, and out of that again for `wait`. */
#ifndef LKCTL_PROBLEM_H
#define LKCTL_PROBLEM_H

#include "client/lkctl/options.h"

struct problem {
    struct shape shape;    /* of f as it came, and so of u */
    int axes;              /* 2 or 3 */
    lk_poisson_problem lk; /* without options; nothing else is left to default */
};

/* Refuses a list that has neither one value nor one for each axis. */
enum exit_status problem_pose(const struct options *options, const struct shape *shape,
                              struct problem *problem);

/* Of one right-hand side. */
size_t problem_points(const struct problem *problem);

/* The points of the axes after this one, and so the distance between neighbours along it. */
size_t problem_stride(const struct problem *problem, int axis);

/*
 * Where a wall starts among the boundary values of one right-hand side. `wall` is twice the axis, plus 1 at
 * the high end. Twice the number of axes gives their length.
 */
size_t problem_wall_start(const struct problem *problem, int wall);

/* {"shape", "count", "precision", "spacing", "shift", "boundary", "grid"} */
json_t *problem_describe(const struct problem *problem);

enum exit_status problem_recall(json_t *description, struct problem *problem);

#endif
