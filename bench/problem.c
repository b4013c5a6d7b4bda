#include "bench/problem.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "client/formats/formats.h"

const struct spmv_problem *problem_get(enum problem_name name)
{
    static const char *const sources[] = {
        [SMALL] = "grid:64x64", [MEDIUM] = "grid:512x512", [STENCIL] = "grid:4096x4096"};
    static struct spmv_problem made[sizeof sources / sizeof *sources];
    if (made[name].rows)
        return &made[name];

    struct sparse a;
    struct format_error error;
    if (!sparse_load(sources[name], &a, &error))
        die("%s", error.text);
    double *x = allocate((size_t)a.cols, sizeof *x);
    unsigned short seed[3] = {1, 2, 3};
    for (int64_t i = 0; i < a.cols; i++)
        x[i] = erand48(seed) - 0.5;
    made[name] = (struct spmv_problem){a.rows, a.cols, a.offsets, a.columns, a.values, x, name == SMALL};
    return &made[name];
}

void problem_check(const struct spmv_problem *problem, const double *y, const char *whose)
{
    for (int64_t row = 0; row < problem->rows; row++) {
        double sum = 0, scale = 0;
        for (int64_t i = problem->offsets[row]; i < problem->offsets[row + 1]; i++) {
            sum += problem->values[i] * problem->x[problem->columns[i]];
            scale += fabs(problem->values[i] * problem->x[problem->columns[i]]);
        }
        if (!(fabs(y[row] - sum) <= 1e-13 * scale))
            die("%s gives %.17g in row %" PRId64 ", not %.17g", whose, y[row], row, sum);
    }
}
