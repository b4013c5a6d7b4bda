/* The SpMV cases, in double precision. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "bench/daemon.h"
#include "bench/peers.h"
#include "client/formats/formats.h"

struct spmv_case {
    const char *matrix;
    unsigned sms; /* 0 for all */
    lk_place place;
};

static void check(const struct spmv_problem *problem, const double *y, const char *whose)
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

static void time_lkd(struct figures *figures, enum role role, bool gpu, const struct spmv_case *spec,
                     const struct spmv_problem *problem)
{
    struct daemon daemon;
    lk_policy policy = daemon_start(&daemon, gpu, gpu ? spec->sms : 0);
    lk_client *client = daemon_connect(&daemon, "ring");
    lk_csr csr = {problem->rows, problem->cols, problem->offsets, problem->columns,
                  .values = problem->values};
    lk_spmv spmv = {.alpha = 1};
    lk_plan *plan = NULL, *poison = NULL;
    must(client, lk_matrix_from_csr(client, &csr, &spmv.a));
    must(client, lk_buffer_create_typed(client, spec->place, LK_F64, (size_t)problem->cols, &spmv.x));
    must(client, lk_buffer_create_typed(client, spec->place, LK_F64, (size_t)problem->rows, &spmv.y));
    must(client, lk_buffer_write(spmv.x, 0, problem->x, lk_buffer_size(spmv.x)));
    must(client, lk_plan_fill(client, policy, spmv.y, NAN, &poison));
    must(client, lk_plan_spmv(client, policy, &spmv, &plan));

    double *y = allocate((size_t)problem->rows, sizeof *y);
    must(client, lk_run(poison, NULL));
    must(client, lk_run(plan, NULL));
    must(client, lk_buffer_read(spmv.y, 0, y, lk_buffer_size(spmv.y)));
    check(problem, y, "lkd");
    free(y);

    figures_add(figures, role, "lkd", gpu ? "on the GPU" : "on the CPU", measure_plan(client, plan));
    lk_disconnect(client);
    daemon_stop(&daemon);
}

static void run_case(struct figures *figures, bool gpu, const struct spmv_case *spec)
{
    struct sparse a;
    struct format_error error;
    if (!sparse_load(spec->matrix, &a, &error))
        die("%s", error.text);
    double *x = allocate((size_t)a.cols, sizeof *x);
    unsigned short seed[3] = {1, 2, 3};
    for (int64_t i = 0; i < a.cols; i++)
        x[i] = erand48(seed) - 0.5;

    struct spmv_problem problem = {
        a.rows, a.cols, a.offsets, a.columns, a.values, x, spec->place == LK_SHARED, check};
    time_lkd(figures, OURS, gpu, spec, &problem);
    if (gpu) {
        time_lkd(figures, ASIDE, false, spec, &problem);
        peers_cusparse(figures, &problem);
    }
    free(x);
    sparse_free(&a);
}

void bench_spmv_small(struct figures *figures, bool gpu)
{
    run_case(figures, gpu, &(struct spmv_case){"grid:64x64", 8, LK_SHARED});
}

void bench_spmv_stencil(struct figures *figures, bool gpu)
{
    run_case(figures, gpu, &(struct spmv_case){"grid:4096x4096", 0, LK_DEVICE});
}
