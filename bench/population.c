#include "bench/population.h"

#include <inttypes.h>
#include <stdlib.h>

#include "bench/daemon.h"

/* Breeding alone leaves random tours as long as they were. Local search leaves less than this share. */
static const double SEARCHED_SHARE = 0.75;

static size_t genes_in(const struct problem *problem)
{
    return (size_t)(problem->ga.size * problem->ga.genes);
}

lk_plan *population_plan(const struct problem *problem, lk_client *client, lk_policy policy,
                         lk_population *population)
{
    lk_plan *plan = NULL;
    if (!problem->tours) {
        must(client,
             lk_plan_ga(client, policy, &(lk_ga){population, .generations = problem->generations}, &plan));
        return plan;
    }
    lk_buffer *tours = NULL;
    must(client, lk_buffer_create_typed(client, LK_DEVICE, LK_I32, genes_in(problem), &tours));
    must(client, lk_buffer_write(tours, 0, problem->tours, lk_buffer_size(tours)));
    lk_arg put[] = {lk_arg_population("population", population), lk_arg_buffer("genomes", tours)};
    lk_arg run[] = {put[0], lk_arg_real("generations", (double)problem->generations)};
    lk_step steps[] = {{"ga_put", put, .arg_count = 2}, {"ga", run, .arg_count = 2}};
    must(client, lk_plan_create(client, policy, steps, 2, &plan));
    lk_buffer_free(tours);
    return plan;
}

double population_check_best(const struct problem *problem, lk_client *client, lk_policy policy,
                             lk_population *population)
{
    lk_ga_reading reading = {.best_genome = allocate((size_t)problem->ga.genes, sizeof(double))};
    must(client, lk_population_read(population, policy, &reading));
    const char *fault = fitness_fault(problem, reading.best_genome, reading.best_fitness);
    if (fault)
        die("lkd gives %s", fault);
    free(reading.best_genome);
    return reading.best_fitness;
}

static void record_founders(struct evolution *record, lk_client *client, lk_policy policy,
                            lk_population *population)
{
    const struct problem *problem = record->problem;
    lk_ga_reading reading = {.genomes = allocate(genes_in(problem), sizeof(double)),
                             .bounds = allocate(2 * (size_t)problem->ga.genes, sizeof(double))};
    must(client, lk_population_read(population, policy, &reading));
    record->in_force = lk_population_get_problem(population);
    record->founders = reading.genomes;
    record->low = reading.bounds[0];
    record->high = reading.bounds[1];
    free(reading.bounds);
}

/* The statistics of a job's generations and the one before them, which must end with generation `last`. */
static lk_ga_statistics *history_of(const struct problem *problem, lk_client *client, lk_policy policy,
                                    lk_population *population, int64_t last)
{
    size_t rows = (size_t)problem->generations + 1;
    lk_ga_reading reading = {.history = allocate(rows, sizeof *reading.history), .history_room = rows};
    must(client, lk_population_read(population, policy, &reading));
    if (reading.generation != last || reading.history_count != rows)
        die("lkd gives generation %" PRId64 " and %zu rows of statistics on %s, not %" PRId64 " and %zu",
            reading.generation, reading.history_count, problem->name, last, rows);
    return reading.history;
}

static void check_progress(const struct problem *problem, const lk_ga_statistics *history)
{
    double mean = history[problem->generations].mean;
    double bound = problem->tours ? SEARCHED_SHARE * history[0].mean : history[0].mean;
    if (!(mean < bound))
        die("lkd gives a mean fitness of %.10g on %s, not below %.10g", mean, problem->name, bound);
}

lk_population *population_start(const struct problem *problem, lk_client *client, lk_policy policy,
                                struct evolution *record)
{
    lk_population *population = NULL;
    must(client, lk_population_create(client, &problem->ga, &population));
    if (record) {
        record->problem = problem;
        record_founders(record, client, policy, population);
    }
    /* The first job on tours tries every city, so only a second is like those that follow. */
    int64_t jobs = problem->tours ? 2 : 1;
    lk_plan *plan = population_plan(problem, client, policy, population);
    for (int64_t i = 0; i < jobs; i++)
        must(client, lk_run(plan, NULL));
    lk_plan_free(plan);
    population_check_best(problem, client, policy, population);
    lk_ga_statistics *history = history_of(problem, client, policy, population, jobs * problem->generations);
    check_progress(problem, history);
    if (record)
        record->history = history;
    else
        free(history);
    return population;
}
