#include "bench/evolution.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"

/* The error that a fitness of real genes may have, as a share of 1 + itself. */
static const double SINGLE_SLACK = 1e-5, DOUBLE_SLACK = 1e-10;

/*
 * Sums in another order decide some tournament otherwise, and from there two runs differ as two seeds do.
 * Their means may then be this share of generation 0's apart, and their last bests this share of its best.
 */
static const double MEAN_SLACK = 0.05, BEST_SLACK = 0.02;

static char fault[200];

static double tour_length(const lk_ga_problem *ga, const int32_t *tour)
{
    bool *seen = allocate((size_t)ga->genes, sizeof *seen);
    int64_t visited = 0;
    while (visited < ga->genes && tour[visited] >= 0 && tour[visited] < ga->genes && !seen[tour[visited]])
        seen[tour[visited++]] = true;
    free(seen);
    if (visited < ga->genes)
        return NAN;
    double length = 0;
    for (int64_t i = 0; i < ga->genes; i++)
        length += ga->distances[tour[i] * ga->genes + tour[(i + 1) % ga->genes]];
    return length;
}

/* For Rastrigin's and Ackley's functions and for tours. NaN if a tour is no permutation. */
static double host_fitness(const lk_ga_problem *ga, const void *genome)
{
    if (ga->fitness == LK_FITNESS_TSP)
        return tour_length(ga, genome);
    double squares = 0, cosines = 0, genes = (double)ga->genes;
    for (int64_t i = 0; i < ga->genes; i++) {
        double x = ga->precision == LK_F32 ? ((const float *)genome)[i] : ((const double *)genome)[i];
        squares += x * x;
        cosines += cos(2 * M_PI * x);
    }
    if (ga->fitness == LK_FITNESS_RASTRIGIN)
        return squares + 10 * (genes - cosines);
    return 20 + M_E - 20 * exp(-0.2 * sqrt(squares / genes)) - exp(cosines / genes);
}

static bool differs(const struct problem *problem, const char *what, double given, double expected,
                    double slack)
{
    if (fabs(given - expected) <= slack)
        return false;
    snprintf(fault, sizeof fault, "%.10g as %s on %s, not within %.3g of %.10g", given, what, problem->name,
             slack, expected);
    return true;
}

const char *fitness_fault(const struct problem *problem, const void *genome, double fitness)
{
    double expected = host_fitness(&problem->ga, genome);
    double slack = (problem->ga.precision == LK_F32 ? SINGLE_SLACK : DOUBLE_SLACK) * (1 + expected);
    return differs(problem, "the best genome's fitness", fitness, expected, slack) ? fault : NULL;
}

/* Generation 0 has the same individuals on both sides, so all its statistics must agree. */
static bool founders_differ(const struct problem *problem, lk_ga_statistics given, lk_ga_statistics expected)
{
    double slack = SINGLE_SLACK * expected.mean;
    return differs(problem, "the founders' best", given.best, expected.best, slack) ||
           differs(problem, "the founders' mean", given.mean, expected.mean, slack) ||
           differs(problem, "the founders' deviation", sqrt(given.variance), sqrt(expected.variance),
                   slack) ||
           differs(problem, "the founders' worst", given.worst, expected.worst, slack);
}

const char *evolution_fault(const struct evolution *model, const lk_ga_statistics *history,
                            const void *best_genome, double best_fitness)
{
    const struct problem *problem = model->problem;
    const lk_ga_statistics *expected = model->history;
    if (founders_differ(problem, history[0], expected[0]))
        return fault;
    double least = history[0].best, least_expected = expected[0].best;
    for (int64_t i = 1; i <= problem->generations; i++) {
        char what[48];
        snprintf(what, sizeof what, "generation %" PRId64 "'s mean", i);
        if (differs(problem, what, history[i].mean, expected[i].mean, MEAN_SLACK * expected[0].mean))
            return fault;
        least = fmin(least, history[i].best);
        least_expected = fmin(least_expected, expected[i].best);
    }
    bool keeps_its_best = model->in_force.options.elites > 0;
    if (differs(problem, "the best so far", best_fitness, least, 0) ||
        (keeps_its_best && differs(problem, "the last best", history[problem->generations].best, least, 0)) ||
        differs(problem, "the best fitness", best_fitness, least_expected, BEST_SLACK * expected[0].best))
        return fault;
    return fitness_fault(problem, best_genome, best_fitness);
}
