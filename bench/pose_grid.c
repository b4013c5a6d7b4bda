/* Poisson solves. They have no answer on the host: a residual judges each. */
#include <math.h>
#include <stdlib.h>

#include "bench/pose.h"

void pose_grid(struct problem *problem, const char *source)
{
    problem->shape = GRID;
    problem->element = LK_F64;
    problem->turns = problem->checked_turns = 1;
    problem->side = (int)strtol(source, NULL, 10);
    problem->dims = 1;
    problem->rows = problem->side;
    for (; *source; source++) {
        if (*source == 'x') {
            problem->dims++;
            problem->rows *= problem->side;
        }
    }
    /* The least eigenvalue is then 1, so solving the output again and again keeps its size. */
    problem->spacing = 2 * sqrt(problem->dims) * sin(M_PI / (2 * (problem->side + 1)));
    problem->start = random_vector((size_t)problem->rows);
}
