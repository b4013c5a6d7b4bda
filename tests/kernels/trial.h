/* Seeded Poisson problems: made, solved through liblk, and judged by the stencil. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "tests/daemon/scene.h"
#include "tests/kernels/stencil.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The two ends of an axis, as in {.n = {5, 6}, .boundary = {{NN}, {PP}}}. */
#define DD LK_DIRICHLET, LK_DIRICHLET
#define NN LK_NEUMANN, LK_NEUMANN
#define PP LK_PERIODIC, LK_PERIODIC
#define DN LK_DIRICHLET, LK_NEUMANN
#define ND LK_NEUMANN, LK_DIRICHLET

/* The most that stencil_judge() may find, as docs/poisson.md promises. */
enum { TRANSFORM_BOUND = 100, BCR_BOUND = 10 };

/* The problem with one of the walls that differ in their matrix on every axis. */
enum { WALL_KINDS = 6 };
lk_poisson_problem with_walls(lk_poisson_problem problem, unsigned kind);

/* What f is, and what else is there. */
enum trial_data { NOISE = 0, SMOOTH = 1, SHARED_WALLS = 2, SEPARATE_WALLS = 4 };

/* Its arrays are unpadded doubles, whatever the precision. */
struct trial {
    lk_poisson_problem problem; /* as given */
    lk_poisson_problem full;    /* with the defaults filled in */
    size_t points, all_points;  /* of one right-hand side, and of all */
    size_t wall_sets;           /* 0, 1 or the count */
    double *f, *walls, *u, *means;
};

struct trial trial_make(lk_poisson_problem problem, unsigned data);
void trial_free(struct trial *trial);

/* The solver and the boundary values, for the caller to add to. */
lk_poisson trial_upload(lk_client *client, const struct trial *trial);

/* Fills in u and the means. `poisson` has no `ldf` and no `means`. */
void trial_run(lk_client *client, lk_policy policy, lk_poisson poisson, struct trial *trial);

/* Uploads, runs on the default partition, and frees what it made. */
void trial_solve(lk_client *client, struct trial *trial);

/* Fail the test unless u and the mean are right: those of one right-hand side, or of all. */
void trial_check_one(const struct trial *trial, size_t index);
void trial_check(const struct trial *trial);

/* All of the above. */
void check_problem(lk_client *client, lk_poisson_problem problem, unsigned data);

/* For messages. Valid until the next call. */
const char *problem_text(const lk_poisson_problem *problem);

#endif
