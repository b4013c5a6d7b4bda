/* Steps of the limiter, and the host's y. */
#include <math.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "bench/pose.h"

/* A point's error may be this share of its value. */
static const double SLACK = 1e-14;

void pose_kernel(struct problem *problem, const char *source)
{
    size_t points = strtoul(source, NULL, 10);
    double *x = random_vector(points), *y = allocate(points, sizeof *y),
           *slack = allocate(points, sizeof *slack);
    for (size_t i = 0; i < points; i++) {
        /* Each step adds the softness to 1 / |x|. */
        y[i] = x[i] / (1 + problem->steps * SOFTNESS * fabs(x[i]));
        slack[i] = SLACK * fabs(y[i]);
    }
    problem->shape = KERNEL;
    problem->element = LK_F64;
    problem->rows = problem->cols = (int64_t)points;
    problem->turns = problem->checked_turns = 1;
    problem->x = x;
    problem->y = y;
    problem->slack = slack;
}
