/* Generations whose fitness is a module's kernel, as a chain of ga_ask, the kernel and ga_tell. */
#include <math.h>
#include <stdio.h>
#include <sys/param.h>

#include "client/population.h"
#include "protocol/element.h"

/*
 * A fitness is costly, and a thread works out a whole one. So tiles are as small as a warp, which spreads a
 * population over many workers. They grow, up to a block, once there are enough for a large card.
 */
enum { LEAST_TILE = 32, MOST_TILE = 1024, ENOUGH_TILES = 128 };

enum { OWN_ARGS = 2 }; /* genomes and fitness */

static const char *const c_types[] = {
    [LK_U8] = "uint8_t", [LK_I32] = "int32_t", [LK_F32] = "float", [LK_F64] = "double"};

static bool says(const lk_info *map, const char *key, const char *text)
{
    return strcmp(lk_info_text(lk_info_get(map, key)), text) == 0;
}

static const lk_info *find_named(const lk_info *map, const char *key, const char *name)
{
    const lk_info *list = lk_info_get(map, key);
    for (size_t i = 0; i < lk_info_count(list); i++)
        if (says(lk_info_at(list, i), "name", name))
            return lk_info_at(list, i);
    return NULL;
}

static bool has_buffer(const lk_info *kernel, const char *name, const char *access, lk_element element,
                       bool per_point)
{
    const lk_info *argument = find_named(kernel, "arguments", name);
    return says(argument, "access", access) && says(argument, "element", element_names[element]) &&
           lk_info_integer(lk_info_get(argument, "per_point")) == per_point;
}

static lk_status check_kernel(struct cause *cause, const lk_info *kinds, const lk_ga *ga, lk_element *fitness)
{
    const lk_info *kernel = find_named(kinds, "kinds", ga->kernel);
    lk_element genes = lk_population_element(ga->population);
    if (!kernel)
        return fail(cause, LK_ERR_NOT_FOUND, "ga: there is no kernel \"%.*s\": load its module first",
                    LK_MAX_NAME + 1, ga->kernel);
    if (lk_info_integer(lk_info_get(kernel, "axes")) != 1)
        return fail(cause, LK_ERR_ARGUMENT,
                    "ga: %s must be a module's kernel with one axis, over the individuals", ga->kernel);
    if (!has_buffer(kernel, "genomes", "read", genes, false))
        return fail(cause, LK_ERR_ARGUMENT,
                    "ga: for this population %s needs the argument LK_READ_ARRAY(%s, genomes, ...)",
                    ga->kernel, c_types[genes]);
    *fitness = has_buffer(kernel, "fitness", "write", LK_F32, true) ? LK_F32 : LK_F64;
    if (!has_buffer(kernel, "fitness", "write", *fitness, true))
        return fail(cause, LK_ERR_ARGUMENT,
                    "ga: %s needs the argument LK_WRITE(double, fitness, ...), or the same with float",
                    ga->kernel);
    return LK_OK;
}

/* The caller's last answer stays valid: the kernel's name may lie in it. */
static lk_status look_up_kernel(lk_client *client, const lk_ga *ga, lk_element *fitness)
{
    msgpack_zone *callers = client->answer;
    client->answer = NULL;
    const lk_info *kinds = NULL;
    lk_status status = lk_query(client, "kinds", &kinds);
    if (status == LK_OK)
        status = check_kernel(&client->cause, kinds, ga, fitness);
    if (client->answer)
        msgpack_zone_free(client->answer);
    client->answer = callers;
    return status;
}

static lk_status check_request(lk_client *client, const lk_ga *ga)
{
    struct cause *cause = &client->cause;
    if (lk_population_get_problem(ga->population).fitness != LK_FITNESS_OWN)
        return fail(cause, LK_ERR_ARGUMENT,
                    "ga: the population's fitness is built in: a kernel needs one with LK_FITNESS_OWN");
    if (ga->arg_count > MAX_ARGUMENTS - OWN_ARGS)
        return fail(cause, LK_ERR_LIMIT, "ga: a kernel has at most %d further arguments",
                    MAX_ARGUMENTS - OWN_ARGS);
    if (args_check(client, ga->args, ga->arg_count) != LK_OK)
        return cause->status;
    for (size_t i = 0; i < ga->arg_count; i++)
        if (strcmp(ga->args[i].name, "genomes") == 0 || strcmp(ga->args[i].name, "fitness") == 0)
            return fail(cause, LK_ERR_ARGUMENT, "ga: leave %s out of args, since the plan has its own",
                        ga->args[i].name);
    return LK_OK;
}

static lk_policy over_individuals(lk_policy policy, int64_t size)
{
    int64_t tile = MIN(roundup(howmany(size, ENOUGH_TILES), LEAST_TILE), MOST_TILE);
    return lk_with_range(policy.tiled_axes ? policy : lk_with_tiling(policy, 1, &tile), 1, NULL, &size);
}

struct formula {
    char text[MAX_FORMULA];
};

/* A stop that was not asked for gets a limit that is never met. */
static struct formula write_limits(const lk_ga *ga)
{
    bool has_other = ga->has_target || ga->stall || ga->budget_us > 0;
    struct formula limits;
    snprintf(limits.text, sizeof limits.text,
             "last = max(generation, 0) + %s; target = %s; sign = %d; stall = %s; budget = %s;"
             "by_target = %d; by_stall = %d; by_generations = %d; by_budget = %d; took = 0; now = elapsed_us",
             formula_number(ga->generations || !has_other ? (double)ga->generations : INFINITY).text,
             formula_number(ga->has_target ? ga->target : NAN).text,
             lk_population_get_problem(ga->population).goal == LK_MAXIMISE ? -1 : 1,
             formula_number(ga->stall ? (double)ga->stall : INFINITY).text,
             formula_number(ga->budget_us > 0 ? ga->budget_us : INFINITY).text, LK_STOP_TARGET, LK_STOP_STALL,
             LK_STOP_GENERATIONS, LK_STOP_BUDGET);
    return limits;
}

/* The stops are those of the kind "ga". Until some individual has had a fitness, the best is NaN. */
static lk_status plan_chain(lk_client *client, lk_policy policy, const lk_ga *ga, lk_buffer *genomes,
                            lk_buffer *fitness, lk_plan **plan)
{
    lk_arg population = lk_arg_population("population", ga->population);
    lk_arg args[MAX_ARGUMENTS] = {lk_arg_buffer("genomes", genomes), lk_arg_buffer("fitness", fitness)};
    for (size_t i = 0; i < ga->arg_count; i++)
        args[OWN_ARGS + i] = ga->args[i];
    lk_policy tiling = over_individuals(policy, lk_population_get_problem(ga->population).size);
    struct formula limits = write_limits(ga);
    const lk_step steps[] = {
        lk_step_set("began = elapsed_us"),
        LK_STEP("ga_read", population, lk_arg_result("best_fitness", "best_fitness"),
                lk_arg_result("generation", "generation"), lk_arg_result("best_generation", "found")),
        lk_step_set(limits.text),
        lk_step_loop(0),
        lk_step_set("stop = sign * best_fitness <= sign * target ? by_target"
                    "     : generation - found >= stall ? by_stall"
                    "     : generation >= last ? by_generations : by_budget"),
        lk_step_until("generation >= 0 && (stop != by_budget || now + took - began >= budget)"),
        LK_STEP("ga_ask", population, args[0]),
        {ga->kernel, args, OWN_ARGS + ga->arg_count, .policy = &tiling},
        LK_STEP("ga_tell", population, args[1], lk_arg_result("best_fitness", "told"),
                lk_arg_result("generation", "generation")),
        lk_step_set("found = told == told && told != best_fitness ? generation : found; best_fitness = told;"
                    "before = now; now = elapsed_us; took = now - before"),
        lk_step_end(),
        lk_step_results("best_fitness, int generation, int stop"),
    };
    lk_status status = lk_plan_create(client, *policy.name ? policy : lk_with_name(policy, "ga"), steps,
                                      sizeof steps / sizeof *steps, plan);
    /* The caller wrote no steps, so their numbers would only puzzle. */
    const char *rest = strchr(client->cause.text, ':');
    if (status != LK_OK && rest && strncmp(client->cause.text, "step ", strlen("step ")) == 0)
        cause_set(&client->cause, status, "ga%s", rest);
    return status;
}

lk_status own_fitness_plan(lk_client *client, lk_policy policy, const lk_ga *ga, lk_plan **plan)
{
    lk_ga_problem problem = lk_population_get_problem(ga->population);
    lk_element element = LK_F64;
    lk_buffer *genomes = NULL, *fitness = NULL;
    lk_status status;
    if (!(status = check_request(client, ga)) && !(status = look_up_kernel(client, ga, &element)) &&
        !(status = lk_buffer_create_typed(client, LK_DEVICE, lk_population_element(ga->population),
                                          (size_t)(problem.size * problem.genes), &genomes)) &&
        !(status = lk_buffer_create_typed(client, LK_DEVICE, element, (size_t)problem.size, &fitness)))
        status = plan_chain(client, policy, ga, genomes, fitness, plan);
    lk_buffer_free(fitness);
    lk_buffer_free(genomes);
    return status;
}
