/* The case that times built-in kinds in one lkd, before and after it loads modules. */
#include <math.h>
#include <stdio.h>

#include "bench/control.h"
#include "bench/daemon.h"
#include "bench/module.h"
#include "bench/task.h"

static const struct {
    const char *name;
    enum workload_name workload;
    bool is_control;
} kinds[] = {
    {"the empty job", NO_WORKLOAD, true},
    {"spmv/small", SPMV_SMALL, true},
    {"spmv/stencil", SPMV_STENCIL, false},
    {"bfs/small", BFS_SMALL, false},
    {"poisson/255x255", POISSON_255_2D, false},
    {"poisson/1023x1023", POISSON_1023_2D, false},
    {"ga/small", GA_SMALL, false},
    {"cg/small", CG_SMALL, false},
};

/* The kinds take turns, so that a passing disturbance spoils only one of a kind's spells. */
enum { KINDS = sizeof kinds / sizeof *kinds, SPELLS = 3 };
static const double SPELL_SECONDS = 0.08;

/* Samples of several jobs may be fewer, which keeps a spell short where jobs are long. */
enum { JOBS_A_SAMPLE = 2 };

/* Nothing happens between the first two, so they show what the machine's noise alone can do. */
enum { EARLIER, BEFORE, WITH_LIMITER, WITH_BOTH, STAGES };
static const char *const stage_words[STAGES] = {"earlier", "before loading", "with one module",
                                                "with both modules"};

struct times {
    struct spread of[STAGES][KINDS];
};

void slowdown_wants(bool *wanted)
{
    for (unsigned kind = 0; kind < KINDS; kind++)
        wanted[kinds[kind].workload] = true;
}

static lk_policy policy_of(unsigned kind, lk_policy control)
{
    return kinds[kind].is_control ? control : lk_on_partition(control, "shared");
}

static struct task prepare(unsigned kind, lk_client *client, lk_policy policy)
{
    const struct problem *problem = workload_get(kinds[kind].workload)->problems;
    if (problem) {
        problem_load(problem, client, policy);
        return task_plan(problem, client, policy);
    }
    struct task task = {.client = client};
    must(client, lk_plan_noop(client, policy, &task.plan));
    return task;
}

static void time_stage(struct task tasks[KINDS], struct spread times[KINDS])
{
    uint64_t medians_ns[KINDS][SPELLS];
    for (unsigned spell = 0; spell < SPELLS; spell++)
        for (unsigned kind = 0; kind < KINDS; kind++)
            medians_ns[kind][spell] =
                ns_from_us(measure_turns(task_run, &tasks[kind], JOBS_A_SAMPLE, SPELL_SECONDS).p50_us);
    for (unsigned kind = 0; kind < KINDS; kind++)
        times[kind] = spread_of(medians_ns[kind], SPELLS);
}

static double percent_slower(const struct times *times, unsigned stage, unsigned kind)
{
    return 100 * (times->of[stage][kind].p50_us / times->of[BEFORE][kind].p50_us - 1);
}

static void add_figures(struct figures *figures, const struct times *times)
{
    unsigned worst_stage = WITH_LIMITER, worst = 0;
    double noise = 0;
    for (unsigned kind = 0; kind < KINDS; kind++) {
        noise = fmax(noise, fabs(percent_slower(times, EARLIER, kind)));
        for (unsigned stage = WITH_LIMITER; stage < STAGES; stage++)
            if (percent_slower(times, stage, kind) > percent_slower(times, worst_stage, worst)) {
                worst_stage = stage;
                worst = kind;
            }
    }
    for (unsigned kind = 0; kind < KINDS; kind++)
        for (unsigned stage = 0; stage < STAGES; stage++) {
            char way[64];
            snprintf(way, sizeof way, "%s, %s", kinds[kind].name, stage_words[stage]);
            figures_add(figures, kind == worst && stage == worst_stage ? OURS : ASIDE, "lkd", way,
                        times->of[stage][kind]);
        }
    figures->findings[0] = (struct finding){"slowdown_percent", "% slower at worst",
                                            percent_slower(times, worst_stage, worst), .at_most = 3};
    figures->findings[1] = (struct finding){"noise_percent", "% apart with no loading", .value = noise};
    snprintf(figures->remark, sizeof figures->remark, "the worst is %s, %s", kinds[worst].name,
             stage_words[worst_stage]);
}

void bench_slowdown(struct figures *figures, struct mode mode)
{
    struct daemon daemon;
    lk_policy control = daemon_start(&daemon, mode.gpu, mode.gpu ? CONTROL_SMS : 0);
    lk_client *client = daemon_connect(&daemon, "ring");
    struct task tasks[KINDS];
    for (unsigned kind = 0; kind < KINDS; kind++)
        tasks[kind] = prepare(kind, client, policy_of(kind, control));

    struct times times;
    time_stage(tasks, times.of[EARLIER]);
    time_stage(tasks, times.of[BEFORE]);
    module_load(client, LIMITER);
    time_stage(tasks, times.of[WITH_LIMITER]);
    module_load(client, HUNGRY);
    time_stage(tasks, times.of[WITH_BOTH]);

    for (unsigned kind = 0; kind < KINDS; kind++)
        if (tasks[kind].problem)
            task_check(&tasks[kind], policy_of(kind, control));
    lk_disconnect(client);
    daemon_stop(&daemon);
    add_figures(figures, &times);
}
