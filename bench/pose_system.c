/* Linear systems, and the residual that conjugate gradients leave on the host. */
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"
#include "bench/pose.h"

static void iterate(const struct problem *problem, double *x)
{
    size_t rows = (size_t)problem->rows;
    double *r = allocate(3 * rows, sizeof *r), *p = r + rows, *q = p + rows, rho = 0;
    memcpy(r, problem->x, rows * sizeof *r);
    memcpy(p, problem->x, rows * sizeof *p);
    for (size_t i = 0; i < rows; i++)
        rho += r[i] * r[i];
    for (unsigned step = 0; step < problem->steps; step++) {
        double pq = 0, rr = 0;
        for (size_t i = 0; i < rows; i++) {
            q[i] = problem_row_times(problem, (int64_t)i, p);
            pq += p[i] * q[i];
        }
        for (size_t i = 0; i < rows; i++) {
            r[i] -= rho / pq * q[i];
            rr += r[i] * r[i];
        }
        for (size_t i = 0; i < rows; i++) {
            x[i] += rho / pq * p[i];
            p[i] = r[i] + rr / rho * p[i];
        }
        rho = rr;
    }
    free(r);
}

void pose_system(struct problem *problem, const char *source)
{
    pose_sparse(problem, source);
    problem->shape = SYSTEM;
    double *x = allocate((size_t)problem->rows, sizeof *x);
    iterate(problem, x);
    problem->residual = problem_residual(problem, x);
    free(x);
}
