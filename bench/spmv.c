/* The cases of SpMV alone. */
#include <math.h>
#include <stdlib.h>

#include "bench/control.h"
#include "bench/daemon.h"
#include "bench/peers.h"

/* With `sms` 0, on all. */
static void time_lkd(struct figures *figures, enum role role, bool gpu, unsigned sms,
                     const struct spmv_problem *problem)
{
    struct daemon daemon;
    lk_policy policy = daemon_start(&daemon, gpu, gpu ? sms : 0);
    lk_client *client = daemon_connect(&daemon, "ring");
    lk_spmv spmv = upload_problem(client, problem);
    lk_plan *plan = NULL, *poison = NULL;
    must(client, lk_plan_fill(client, policy, spmv.y, NAN, &poison));
    must(client, lk_plan_spmv(client, policy, &spmv, &plan));

    double *y = allocate((size_t)problem->rows, sizeof *y);
    must(client, lk_run(poison, NULL));
    must(client, lk_run(plan, NULL));
    must(client, lk_buffer_read(spmv.y, 0, y, lk_buffer_size(spmv.y)));
    problem_check(problem, y, "lkd");
    free(y);

    figures_add(figures, role, "lkd", gpu ? "on the GPU" : "on the CPU", measure_plan(client, plan));
    lk_disconnect(client);
    daemon_stop(&daemon);
}

static void run_case(struct figures *figures, struct mode mode, unsigned sms,
                     const struct spmv_problem *problem)
{
    time_lkd(figures, OURS, mode.gpu, sms, problem);
    if (mode.gpu)
        time_lkd(figures, ASIDE, false, sms, problem);
    if (mode.peers)
        peers_cusparse(figures, problem);
}

void bench_spmv_small(struct figures *figures, struct mode mode)
{
    run_case(figures, mode, CONTROL_SMS, problem_get(SMALL));
}

void bench_spmv_stencil(struct figures *figures, struct mode mode)
{
    run_case(figures, mode, 0, problem_get(STENCIL));
}
