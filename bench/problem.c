#include "bench/problem.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "bench/bench.h"

/* A solve's residual may be so many epsilons of |A| |u| + |f|. */
static const double STRICT_EPSILONS = 100, LENIENT_EPSILONS = 1e4;

/* A system's residual may differ from the host's by this share. One iteration changes it by far more. */
static const double RESIDUAL_SLACK = 1e-4;

static char fault[160];

size_t problem_element_size(const struct problem *problem)
{
    static const size_t sizes[] = {[LK_I32] = 4, [LK_U32] = 4, [LK_F32] = 4, [LK_F64] = 8, [LK_C128] = 16};
    return sizes[problem->element];
}

static const char *product_fault(const struct problem *problem, unsigned turn, const void *y)
{
    (void)turn;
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

static uint32_t word_at(const void *words, int64_t row)
{
    uint32_t word = 0;
    memcpy(&word, (const char *)words + row * sizeof word, sizeof word);
    return word;
}

static const char *exact_fault(const struct problem *problem, unsigned turn, const void *answer)
{
    (void)turn;
    for (int64_t row = 0; row < problem->rows; row++) {
        uint32_t given = word_at(answer, row), right = word_at(problem->exact, row);
        if (given == right)
            continue;
        snprintf(fault, sizeof fault, "the bits %08x in element %" PRId64 " of %s, not %08x", given, row,
                 problem->name, right);
        return fault;
    }
    return NULL;
}

static const char *search_fault(const struct problem *problem, unsigned turn, const void *answer)
{
    const int32_t *depths = answer;
    for (int64_t vertex = 0; vertex < problem->rows; vertex++) {
        if (depths[vertex] == problem->depths[turn][vertex])
            continue;
        snprintf(fault, sizeof fault, "depth %d from vertex %d to %" PRId64 " of %s, not %d", depths[vertex],
                 problem->roots[turn], vertex, problem->name, problem->depths[turn][vertex]);
        return fault;
    }
    return NULL;
}

/* The sum of the squares of A u - f along one line of the grid. */
static double line_residual(const struct problem *problem, const double *u, int64_t line)
{
    int64_t side = problem->side, at[3] = {0, line % side, line / side};
    const double *f = problem->start;
    double squares = 0, scale = 1 / (problem->spacing * problem->spacing);
    for (int64_t i = line * side; at[0] < side; at[0]++, i++) {
        double sum = 0;
        for (int64_t axis = 0, stride = 1; axis < (problem->dims == 2 ? 2 : 3); axis++, stride *= side)
            sum += 2 * u[i] - (at[axis] > 0 ? u[i - stride] : 0) - (at[axis] < side - 1 ? u[i + stride] : 0);
        double residual = sum * scale - f[i];
        squares += residual * residual;
    }
    return squares;
}

static double norm(const double *x, int64_t length)
{
    double squares = 0;
    for (int64_t i = 0; i < length; i++)
        squares += x[i] * x[i];
    return sqrt(squares);
}

static const char *solve_fault(const struct problem *problem, unsigned turn, const void *u)
{
    (void)turn;
    double squares = 0, norm_a = 4 * problem->dims / (problem->spacing * problem->spacing);
    for (int64_t line = 0; line < problem->rows / problem->side; line++)
        squares += line_residual(problem, u, line);
    double size = norm_a * norm(u, problem->rows) + norm(problem->start, problem->rows),
           epsilons = sqrt(squares) / size / DBL_EPSILON,
           bound = problem->lenient ? LENIENT_EPSILONS : STRICT_EPSILONS;
    if (isfinite(size) && epsilons <= bound)
        return NULL;
    snprintf(fault, sizeof fault, "a residual of %.3g epsilons on %s, not at most %g", epsilons,
             problem->name, bound);
    return fault;
}

double problem_row_times(const struct problem *problem, int64_t row, const double *v)
{
    const double *values = problem->values;
    double sum = 0;
    for (int64_t i = problem->offsets[row]; i < problem->offsets[row + 1]; i++)
        sum += values[i] * v[problem->columns[i]];
    return sum;
}

double problem_residual(const struct problem *problem, const double *x)
{
    const double *b = problem->x;
    double squares = 0;
    for (int64_t row = 0; row < problem->rows; row++) {
        double residual = b[row] - problem_row_times(problem, row, x);
        squares += residual * residual;
    }
    return sqrt(squares) / norm(b, problem->rows);
}

static const char *system_fault(const struct problem *problem, unsigned turn, const void *x)
{
    (void)turn;
    double residual = problem_residual(problem, x);
    if (fabs(residual - problem->residual) <= RESIDUAL_SLACK * problem->residual)
        return NULL;
    snprintf(fault, sizeof fault, "a residual of %.9g on %s, not %.9g", residual, problem->name,
             problem->residual);
    return fault;
}

const char *problem_fault(const struct problem *problem, unsigned turn, const void *answer)
{
    static const char *(*const by_shape[SHAPES])(const struct problem *, unsigned, const void *) = {
        [SPARSE] = product_fault, [DENSE] = product_fault, [GRAPH] = search_fault, [GRID] = solve_fault,
        [KERNEL] = product_fault, [SYSTEM] = system_fault, [KEYS] = exact_fault,   [VECTORS] = exact_fault,
        [SQUARE] = exact_fault,   [BODIES] = product_fault};
    return by_shape[problem->shape](problem, turn, answer);
}

void problem_check(const struct problem *problem, unsigned turn, const void *answer, const char *whose)
{
    if (problem_fault(problem, turn, answer))
        die("%s gives %s", whose, fault);
}
