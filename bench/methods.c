/* The Poisson cases, which also time each of lkd's methods that can do the size. */
#include <math.h>
#include <stdio.h>

#include "bench/daemon.h"
#include "bench/task.h"

enum { MOST_DENSE_SIDE = 512 };
enum { DEFAULT, DENSE_TRANSFORM, BCR2, BCR4, METHODS };

static bool any_side(int side)
{
    return side > 0;
}

static bool is_short(int side)
{
    return side <= MOST_DENSE_SIDE;
}

static bool is_one_below_a_power_of_two(int side)
{
    return (side & (side + 1)) == 0;
}

static const struct {
    const char *way; /* NULL for the one that counts */
    bool (*can_do)(int side);
    lk_solver_options options;
    bool lenient;
} methods[METHODS] = {
    [DEFAULT] = {.can_do = any_side},
    [DENSE_TRANSFORM] = {"dense", is_short, {LK_METHOD_TRANSFORM, .transform = LK_TRANSFORM_DENSE}},
    [BCR2] = {"bcr2", is_one_below_a_power_of_two, {.method = LK_METHOD_BCR2}, .lenient = true},
    [BCR4] = {"bcr4", is_one_below_a_power_of_two, {.method = LK_METHOD_BCR4}, .lenient = true},
};

static struct problem by_method(const struct problem *posed, unsigned method)
{
    struct problem problem = *posed;
    problem.options = methods[method].options;
    problem.lenient = methods[method].lenient;
    if (methods[method].way)
        snprintf(problem.name, sizeof problem.name, "%.32s by %s", posed->name, methods[method].way);
    return problem;
}

/* 0 for a method that did not run. */
struct outcome {
    double us, scratch_share;
};

static struct outcome time_method(struct figures *figures, unsigned method, bool gpu, struct task task,
                                  lk_policy policy)
{
    struct spread spread = measure(task_run, &task);
    task_check(&task, policy);
    const char *way = methods[method].way;
    figures_add(figures, way ? ASIDE : OURS, "lkd", way ? way : backend_words(gpu), spread);
    double share = (double)task.scratch_bytes / (double)lk_buffer_size(task.answer);
    task_free(&task);
    return (struct outcome){spread.p50_us, share};
}

static void add_findings(struct figures *figures, const struct outcome outcomes[METHODS])
{
    double share = 0;
    for (unsigned i = 0; i < METHODS; i++)
        share = fmax(share, outcomes[i].scratch_share);
    figures->findings[0] = (struct finding){"scratch_share", " grids of scratch", share, .at_most = 2};
    if (outcomes[BCR4].us)
        figures->findings[1] = (struct finding){"radix4_speedup", "x as fast in radix 4 as in radix 2",
                                                outcomes[BCR2].us / outcomes[BCR4].us, .at_least = 1};
}

void bench_methods(struct figures *figures, struct mode mode)
{
    struct daemon daemon;
    lk_policy policy = daemon_start(&daemon, mode.gpu, 0);
    lk_client *client = daemon_connect(&daemon, "ring");
    /* One for each, since the daemon knows a problem by its address. */
    struct problem problems[METHODS];
    struct outcome outcomes[METHODS] = {0};
    for (unsigned i = 0; i < METHODS; i++) {
        problems[i] = by_method(mode.workload->problems, i);
        if (!methods[i].can_do(problems[i].side))
            continue;
        problem_load(&problems[i], client, policy);
        outcomes[i] = time_method(figures, i, mode.gpu, task_plan(&problems[i], client, policy), policy);
    }
    lk_disconnect(client);
    daemon_stop(&daemon);
    add_findings(figures, outcomes);
    time_others(figures, mode, 0);
}
