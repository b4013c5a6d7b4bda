/* Products, and the host's y. */
#include <math.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "bench/pose.h"

/* A row's error may be this share of the sum of its terms' magnitudes. */
static const double DOUBLE_SLACK = 1e-13, SINGLE_SLACK = 2e-6;

double *random_vector(size_t length)
{
    double *x = allocate(length, sizeof *x);
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < length; i++)
        x[i] = erand48(seed) - 0.5;
    return x;
}

/* Each adds a row's terms to y, and returns the sum of their magnitudes. */
static double real_row(const struct sparse *a, int64_t row, const double *x, double *y)
{
    double magnitude = 0;
    for (int64_t i = a->offsets[row]; i < a->offsets[row + 1]; i++) {
        double term = a->values[i] * x[a->columns[i]];
        y[row] += term;
        magnitude += fabs(term);
    }
    return magnitude;
}

static double complex_row(const struct sparse *a, int64_t row, const double *x, double *y)
{
    double magnitude = 0;
    for (int64_t i = a->offsets[row]; i < a->offsets[row + 1]; i++) {
        const double *u = &a->values[2 * i], *v = &x[2 * (int64_t)a->columns[i]];
        y[2 * row] += u[0] * v[0] - u[1] * v[1];
        y[2 * row + 1] += u[0] * v[1] + u[1] * v[0];
        magnitude += hypot(u[0], u[1]) * hypot(v[0], v[1]);
    }
    return magnitude;
}

/* Returns x. */
static double *pose_product(struct problem *problem, const struct sparse *a, double share)
{
    size_t parts = a->is_complex ? 2 : 1;
    double *x = random_vector((size_t)a->cols * parts), *y = allocate((size_t)a->rows * parts, sizeof *y),
           *slack = allocate((size_t)a->rows, sizeof *slack);
    for (int64_t row = 0; row < a->rows; row++)
        slack[row] = share * (a->is_complex ? complex_row : real_row)(a, row, x, y);
    problem->rows = a->rows;
    problem->cols = a->cols;
    problem->offsets = a->offsets;
    problem->columns = a->columns;
    problem->turns = problem->checked_turns = 1;
    problem->y = y;
    problem->slack = slack;
    return x;
}

void pose_sparse(struct problem *problem, const char *source)
{
    const struct sparse *a = shared_matrix(source);
    problem->shape = SPARSE;
    problem->element = a->is_complex ? LK_C128 : LK_F64;
    problem->values = a->values;
    problem->x = pose_product(problem, a, DOUBLE_SLACK);
}

static float *narrowed(const double *numbers, int64_t count)
{
    float *narrow = allocate((size_t)count, sizeof *narrow);
    for (int64_t i = 0; i < count; i++)
        narrow[i] = (float)numbers[i];
    return narrow;
}

void pose_dense(struct problem *problem, const char *source)
{
    const struct sparse *a = shared_matrix(source);
    if (a->is_complex || a->offsets[a->rows] != a->rows * a->cols)
        die("%s is not real and dense", source);
    double *x = pose_product(problem, a, SINGLE_SLACK);
    problem->shape = DENSE;
    problem->element = LK_F32;
    problem->values = narrowed(a->values, a->rows * a->cols);
    problem->x = narrowed(x, a->cols);
    free(x);
}
