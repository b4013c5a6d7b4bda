/* The cases that time a generation of a genetic algorithm. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "bench/daemon.h"
#include "bench/peers.h"
#include "bench/population.h"
#include "bench/task.h"

/* `record` is as in population_start(). */
static void time_lkd(struct figures *figures, enum role role, bool gpu, const struct problem *problem,
                     struct evolution *record)
{
    struct daemon daemon;
    lk_policy policy = daemon_start(&daemon, gpu, 0);
    lk_client *client = daemon_connect(&daemon, "ring");
    lk_population *population = population_start(problem, client, policy, record);
    struct task task = {.client = client, .plan = population_plan(problem, client, policy, population)};
    figures_add(figures, role, "lkd", backend_words(gpu),
                spread_over(measure(task_run, &task), problem->generations));
    population_check_best(problem, client, policy, population);
    lk_disconnect(client);
    daemon_stop(&daemon);
}

static void time_backends(struct figures *figures, struct mode mode, struct evolution *record)
{
    time_lkd(figures, OURS, mode.gpu, mode.workload->problems, record);
    if (!mode.cpu_aside)
        return;
    struct problem shorter = *mode.workload->problems;
    shorter.generations = MIN(shorter.generations, CPU_GENERATIONS);
    time_lkd(figures, CPU_ASIDE, false, &shorter, NULL);
}

void bench_generation(struct figures *figures, struct mode mode)
{
    time_backends(figures, mode, NULL);
    snprintf(figures->remark, sizeof figures->remark, "for a generation, in jobs of %" PRId64,
             mode.workload->generations);
}

void bench_generation_with_peer(struct figures *figures, struct mode mode)
{
    struct evolution model = {0};
    time_backends(figures, mode, &model);
    if (mode.peers)
        peers_evolution(figures, &model);
    int64_t generations = mode.workload->generations;
    snprintf(figures->remark, sizeof figures->remark,
             "for a generation, in jobs of %" PRId64 ", of which the first reaches %.4g", generations,
             model.history[generations].best);
    free(model.founders);
    free(model.history);
}
