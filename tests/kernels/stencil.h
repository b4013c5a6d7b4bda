/* What Poisson solves are compared with: the stencil itself, with ghost cells, in long double. */
#ifndef TESTS_STENCIL_H
#define TESTS_STENCIL_H

#include <lk.h>

/* Every `problem` here has its spacings and precision filled in. Arrays hold one right-hand side, unpadded.
 */

static inline int stencil_axes(const lk_poisson_problem *problem)
{
    return problem->n[2] ? 3 : 2;
}

size_t stencil_points(const lk_poisson_problem *problem);
bool stencil_is_singular(const lk_poisson_problem *problem);
double stencil_epsilon(const lk_poisson_problem *problem);

/* Steps to the next point in row-major order. False after the last, when `at` is the first again. */
bool stencil_next(const lk_poisson_problem *problem, int64_t at[3]);

size_t stencil_wall_points(const lk_poisson_problem *problem);

/* Where the boundary values have the wall that is in line with a point. `end` is 0 for the low one. */
size_t stencil_wall_index(const lk_poisson_problem *problem, int axis, int end, const int64_t at[3]);

struct verdict {
    double residual; /* |A u - f| / (epsilon (|A| |u| + |f|)) in the max norm; infinite if u is not finite */
    double mean;     /* what a singular problem must take out of f, or 0 */
    double u_mean;
    double f_norm, u_norm;
};

/* `walls` may be NULL, for zeros. Their part of the stencil counts as a part of f. */
struct verdict stencil_judge(const lk_poisson_problem *problem, const double *f, const double *walls,
                             const double *u);

#endif
