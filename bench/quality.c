/* The cases that time how soon a tour comes near the shortest one, with default options. */
#include <math.h>
#include <stdio.h>

#include "bench/daemon.h"
#include "bench/population.h"
#include "bench/workload.h"
#include "protocol/clock.h"

enum { SEEDS = 20, GOOD_SEEDS = 18, NEAR_PERCENT = 2, BUDGET_SECONDS = 5 };

struct trial {
    double length;
    uint64_t ns;
};

static struct trial try_seed(const struct problem *problem, lk_client *client, lk_policy policy, lk_ga stops,
                             int64_t seed)
{
    lk_ga_problem seeded = problem->ga;
    seeded.options.seed = seed;
    lk_plan *plan = NULL;
    must(client, lk_population_create(client, &seeded, &stops.population));
    must(client, lk_plan_ga(client, policy, &stops, &plan));
    uint64_t began = clock_ns();
    must(client, lk_run(plan, NULL));
    struct trial trial = {.ns = clock_ns() - began};
    trial.length = population_check_best(problem, client, policy, stops.population);
    lk_plan_free(plan);
    lk_population_free(stops.population);
    return trial;
}

void bench_quality(struct figures *figures, struct mode mode)
{
    struct daemon daemon;
    lk_policy policy = daemon_start(&daemon, mode.gpu, 0);
    lk_client *client = daemon_connect(&daemon, "ring");
    double optimum = mode.workload->optimum, longest = 0;
    uint64_t budget_ns = scaled_ns(BUDGET_SECONDS), samples[SEEDS];
    lk_ga stops = {.has_target = true,
                   .target = optimum * (100 + NEAR_PERCENT) / 100,
                   .budget_us = (double)budget_ns / 1000};
    unsigned good = 0;
    for (unsigned i = 0; i < SEEDS; i++) {
        struct trial trial = try_seed(mode.workload->problems, client, policy, stops, i + 1);
        samples[i] = trial.ns;
        good += trial.length <= stops.target && trial.ns <= budget_ns;
        longest = fmax(longest, trial.length);
    }
    lk_disconnect(client);
    daemon_stop(&daemon);
    struct spread spread = spread_of(samples, SEEDS);
    figures_add(figures, OURS, "lkd", backend_words(mode.gpu), spread);
    figures->findings[0] = (struct finding){"good_seeds", " seeds near enough", good, .at_least = GOOD_SEEDS};
    figures->findings[1] = (struct finding){"worst_percent", "% above the optimum at worst",
                                            .value = 100 * (longest / optimum - 1)};
    snprintf(figures->remark, sizeof figures->remark,
             "%d seeds had %g s to come within %d%%, and took up to %.3g s", SEEDS, stops.budget_us / 1e6,
             NEAR_PERCENT, spread.p99_us / 1e6);
}
