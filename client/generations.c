/* Advancing a population: plans of generations, and asking and telling on host arrays. */
#include <inttypes.h>
#include <math.h>

#include "client/population.h"

static lk_status check_population(lk_client *client, const lk_population *population)
{
    if (!population)
        return fail(&client->cause, LK_ERR_ARGUMENT,
                    "population is missing: make one with lk_population_create()");
    return held_check_owner(client, "population", population);
}

static lk_status check_stops(struct cause *cause, const lk_ga *ga)
{
    if (ga->generations < 0)
        return fail(cause, LK_ERR_ARGUMENT, "generations is %" PRId64 ", but must be at least 0",
                    ga->generations);
    if (ga->stall < 0)
        return fail(cause, LK_ERR_ARGUMENT, "stall is %" PRId64 ", but must be at least 0", ga->stall);
    if (!(ga->budget_us >= 0))
        return fail(cause, LK_ERR_ARGUMENT, "budget_us is %g, but must be at least 0", ga->budget_us);
    if (ga->has_target && isnan(ga->target))
        return fail(cause, LK_ERR_ARGUMENT, "target is NaN, which no fitness reaches");
    return LK_OK;
}

lk_status lk_plan_ga(lk_client *client, lk_policy policy, const lk_ga *ga, lk_plan **plan)
{
    *plan = NULL;
    if (check_stops(&client->cause, ga) || check_population(client, ga->population))
        return client->cause.status;
    if (ga->kernel)
        return own_fitness_plan(client, policy, ga, plan);
    if (ga->arg_count || lk_population_get_problem(ga->population).fitness == LK_FITNESS_OWN)
        return fail(&client->cause, LK_ERR_ARGUMENT, "ga: %s",
                    ga->arg_count ? "there are args, but no kernel to take them"
                                  : "the population has an own fitness: name its kernel, or ask and tell");
    lk_arg args[5] = {lk_arg_population("population", ga->population)};
    size_t count = 1;
    if (ga->has_target)
        args[count++] = lk_arg_real("target", ga->target);
    if (ga->stall)
        args[count++] = lk_arg_integer("stall", ga->stall);
    if (ga->budget_us > 0)
        args[count++] = lk_arg_real("budget_us", ga->budget_us);
    /* A step with no stop at all would run until it was cancelled. */
    if (ga->generations || count == 1)
        args[count++] = lk_arg_integer("generations", ga->generations);
    return lk_plan_kernel(client, policy, "ga", args, count, plan);
}

static lk_status plan_with_buffer(lk_client *client, lk_policy policy, const char *kind,
                                  lk_population *population, const char *name, lk_buffer *buffer,
                                  lk_plan **plan)
{
    *plan = NULL;
    if (held_check_owner(client, name, buffer) || check_population(client, population))
        return client->cause.status;
    lk_arg args[] = {lk_arg_population("population", population), lk_arg_buffer(name, buffer)};
    return lk_plan_kernel(client, policy, kind, args, 2, plan);
}

lk_status lk_plan_ga_ask(lk_client *client, lk_policy policy, lk_population *population, lk_buffer *genomes,
                         lk_plan **plan)
{
    return plan_with_buffer(client, policy, "ga_ask", population, "genomes", genomes, plan);
}

lk_status lk_plan_ga_tell(lk_client *client, lk_policy policy, lk_population *population, lk_buffer *fitness,
                          lk_plan **plan)
{
    return plan_with_buffer(client, policy, "ga_tell", population, "fitness", fitness, plan);
}

lk_status lk_population_ask(lk_population *population, lk_policy policy, void *genomes)
{
    if (!genomes)
        return fail(&population->held.client->cause, LK_ERR_ARGUMENT, "genomes is NULL");
    struct task task = {"ga_ask", .arrays = {part_array(&population->traits, PART_GENOMES, 0)}};
    lk_status status = errand_run(&population->ask, population, policy, &task, NULL);
    if (status <= LK_LATE)
        errand_fetch(&population->ask, 0, genomes);
    return status;
}

lk_status lk_population_tell(lk_population *population, lk_policy policy, const double *fitness)
{
    struct cause *cause = &population->held.client->cause;
    if (!fitness)
        return fail(cause, LK_ERR_ARGUMENT, "fitness is NULL");
    struct task task = {"ga_tell",
                        .arrays = {{"fitness", LK_F64, (size_t)population->traits.problem.size, fitness}}};
    lk_completion completion;
    lk_status status = errand_run(&population->tell, population, policy, &task, &completion);
    if (status <= LK_LATE && completion.results[2].integer)
        return fail(cause, LK_ERR_ARGUMENT, "no genomes wait for their fitness: ask before each tell");
    return status;
}
