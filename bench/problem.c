#include "bench/problem.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "bench/bench.h"

static char fault[160];

size_t problem_element_size(const struct problem *problem)
{
    static const size_t sizes[] = {[LK_I32] = 4, [LK_F32] = 4, [LK_F64] = 8, [LK_C128] = 16};
    return sizes[problem->element];
}

static const char *product_fault(const struct problem *problem, const void *y)
{
    int is_complex = problem->element == LK_C128;
    for (int64_t i = 0; i < problem->rows << is_complex; i++) {
        double given = problem->element == LK_F32 ? ((const float *)y)[i] : ((const double *)y)[i];
        int64_t row = i >> is_complex;
        if (fabs(given - problem->y[i]) <= problem->slack[row])
            continue;
        snprintf(fault, sizeof fault, "%.17g in row %" PRId64 " of %s, not %.17g", given, row, problem->name,
                 problem->y[i]);
        return fault;
    }
    return NULL;
}

static const char *search_fault(const struct problem *problem, unsigned turn, const int32_t *depths)
{
    for (int64_t vertex = 0; vertex < problem->rows; vertex++) {
        if (depths[vertex] == problem->depths[turn][vertex])
            continue;
        snprintf(fault, sizeof fault, "depth %d from vertex %d to %" PRId64 " of %s, not %d", depths[vertex],
                 problem->roots[turn], vertex, problem->name, problem->depths[turn][vertex]);
        return fault;
    }
    return NULL;
}

const char *problem_fault(const struct problem *problem, unsigned turn, const void *answer)
{
    return problem->shape == GRAPH ? search_fault(problem, turn, answer) : product_fault(problem, answer);
}

void problem_check(const struct problem *problem, unsigned turn, const void *answer, const char *whose)
{
    if (problem_fault(problem, turn, answer))
        die("%s gives %s", whose, fault);
}
