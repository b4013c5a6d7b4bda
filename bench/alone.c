/* The cases that time a workload with nothing beside it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/control.h"
#include "bench/daemon.h"
#include "bench/peers.h"
#include "bench/task.h"

const char *backend_words(bool gpu)
{
    return gpu ? "on the GPU" : "on the CPU";
}

/* `each` has figures for each problem. With `sms` 0, on all. */
static void time_lkd(struct figures *each, enum role role, bool gpu, unsigned sms,
                     const struct workload *workload)
{
    struct daemon daemon;
    lk_policy policy = daemon_start(&daemon, gpu, gpu ? sms : 0);
    lk_client *client = daemon_connect(&daemon, "ring");
    workload_load(workload, client, policy);
    for (unsigned i = 0; i < workload->count; i++) {
        struct task task = task_plan(&workload->problems[i], client, policy);
        struct spread spread =
            role == CPU_ASIDE && workload->slow_on_cpu
                ? measure_single(task_run, &task)
                : measure_turns(task_run, &task, task.problem->turns, 1.0 / workload->count);
        task_check(&task, policy);
        figures_add(&each[i], role, "lkd", backend_words(gpu), spread);
        task_free(&task);
    }
    lk_disconnect(client);
    daemon_stop(&daemon);
}

void time_others(struct figures *each, struct mode mode, unsigned sms)
{
    if (mode.cpu_aside)
        time_lkd(each, CPU_ASIDE, false, sms, mode.workload);
    if (mode.peers)
        peers_workload(each, mode.workload);
}

static void time_all(struct figures *each, struct mode mode, unsigned sms)
{
    time_lkd(each, OURS, mode.gpu, sms, mode.workload);
    time_others(each, mode, sms);
}

void bench_alone(struct figures *figures, struct mode mode)
{
    time_all(figures, mode, 0);
}

void bench_control_alone(struct figures *figures, struct mode mode)
{
    time_all(figures, mode, CONTROL_SMS);
}

void bench_levels(struct figures *figures, struct mode mode)
{
    time_all(figures, mode, 0);
    int32_t levels = mode.workload->problems->levels[0];
    double us = figures_fastest(figures, OURS, false)->spread.p50_us;
    figures->findings[0] = (struct finding){"level_us", " us a level", us / levels, .at_most = 4};
    snprintf(figures->remark, sizeof figures->remark, "%d levels", levels);
}

/* The geometric mean of each problem's fastest figure in that role, if all have one. */
static void add_mean(struct figures *figures, const struct figures *each, unsigned count, enum role role)
{
    const struct figure *figure = NULL;
    double p50 = 0, p99 = 0;
    for (unsigned i = 0; i < count; i++) {
        figure = figures_fastest(&each[i], role, false);
        if (!figure)
            return;
        p50 += log(figure->spread.p50_us) / count;
        p99 += log(figure->spread.p99_us) / count;
    }
    if (figure)
        figures_add(figures, role, figure->name,
                    role == CPU_ASIDE ? "on the CPU, in the mean" : "in the mean",
                    (struct spread){.p50_us = exp(p50), .p99_us = exp(p99)});
}

static void add_asides(struct figures *figures, const struct figures *own, const char *problem)
{
    static const enum role roles[] = {OURS, CPU_ASIDE, PEER, PEER_ASIDE};
    if (own->flaw)
        figures->flaw = own->flaw;
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++) {
        const struct figure *figure = figures_fastest(own, roles[i], false);
        if (!figure)
            continue;
        char way[2 * sizeof figure->way];
        snprintf(way, sizeof way, "%s: %s", figure->way, problem);
        figures_add(figures, ASIDE, figure->name, way, figure->spread);
    }
}

void bench_mean(struct figures *figures, struct mode mode)
{
    unsigned count = mode.workload->count;
    struct figures *each = allocate(count, sizeof *each);
    time_all(each, mode, 0);
    add_mean(figures, each, count, OURS);
    add_mean(figures, each, count, CPU_ASIDE);
    add_mean(figures, each, count, PEER);
    for (unsigned i = 0; i < count; i++)
        add_asides(figures, &each[i], mode.workload->problems[i].name);
    snprintf(figures->remark, sizeof figures->remark, "the geometric mean of %u matrices", count);
    free(each);
}

void bench_both_places(struct figures *figures, struct mode mode)
{
    time_all(figures, mode, CONTROL_SMS);
    struct problem problem = *mode.workload->problems;
    struct workload moved = *mode.workload;
    problem.on_host = false;
    moved.problems = &problem;
    mode.workload = &moved;
    struct figures *own = allocate(1, sizeof *own);
    time_all(own, mode, CONTROL_SMS);
    add_asides(figures, own, "device buffers");
    free(own);
}

static void time_steps(struct figures *figures, struct mode mode)
{
    time_all(figures, mode, 0);
    for (unsigned i = 0; i < figures->count; i++)
        figures->list[i].spread = spread_over(figures->list[i].spread, mode.workload->problems->steps);
}

void bench_iteration(struct figures *figures, struct mode mode)
{
    const struct problem *problem = mode.workload->problems;
    time_steps(figures, mode);
    snprintf(figures->remark, sizeof figures->remark,
             "for an iteration, in jobs of %u that leave a residual of %.3g", problem->steps,
             problem->residual);
}

static void time_one_step_on_cpu(struct figures *figures, const struct workload *workload)
{
    static struct problem problem; /* since what it is given is never freed */
    struct workload shorter = *workload;
    problem = *workload->problems;
    problem.steps = 1;
    workload->pose(&problem, workload->input);
    shorter.problems = &problem;
    time_lkd(figures, CPU_ASIDE, false, 0, &shorter);
}

void bench_step(struct figures *figures, struct mode mode)
{
    bool shorten = mode.cpu_aside && mode.workload->slow_on_cpu;
    if (shorten)
        mode.cpu_aside = false;
    time_steps(figures, mode);
    if (shorten)
        time_one_step_on_cpu(figures, mode.workload);
    snprintf(figures->remark, sizeof figures->remark, "for a step, in jobs of %u", mode.workload->steps);
}
