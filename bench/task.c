#include "bench/task.h"

#include <stdlib.h>

#include "bench/daemon.h"
#include "bench/population.h"
#include "bench/recipes.h"

struct task task_plan(const struct problem *problem, lk_client *client, lk_policy policy)
{
    struct task task = {.problem = problem, .client = client};
    if (problem->shape != POPULATION)
        must(client, lk_buffer_open(client, name_of(problem, "answer").text, &task.answer));
    recipes[problem->shape].plan(&task, policy);
    return task;
}

void task_free(struct task *task)
{
    lk_plan_free(task->plan);
    lk_buffer_free(task->answer);
}

lk_job task_submit(struct task *task)
{
    if (task->problem && task->problem->shape == GRAPH) {
        must(task->client, lk_plan_set_input(task->plan, ROOT_INPUT, task->problem->roots[task->turn]));
        task->turn = (task->turn + 1) % task->problem->turns;
    }
    lk_job job = 0;
    must(task->client, lk_submit(task->plan, &job));
    return job;
}

void task_run(void *context)
{
    struct task *task = context;
    lk_status status = lk_wait(task->client, task_submit(task), PATIENCE_US, NULL);
    if (status != task->ending)
        must(task->client, status);
}

/* Leaves nothing in the answer that could pass for a right one. */
static void reset_answer(const struct task *task, lk_policy policy)
{
    const struct problem *problem = task->problem;
    if (problem->start) {
        must(task->client, lk_buffer_write(task->answer, 0, problem->start, lk_buffer_size(task->answer)));
        return;
    }
    lk_plan *poison = NULL;
    must(task->client,
         lk_plan_fill(task->client, policy, task->answer, recipes[problem->shape].poison, &poison));
    must(task->client, lk_run(poison, NULL));
    lk_plan_free(poison);
}

static void check_answers(struct task *task, lk_policy policy)
{
    size_t bytes = lk_buffer_size(task->answer);
    void *answer = allocate(1, bytes);
    task->turn = 0;
    for (unsigned turn = 0; turn < task->problem->checked_turns; turn++) {
        reset_answer(task, policy);
        task_run(task);
        must(task->client, lk_buffer_read(task->answer, 0, answer, bytes));
        problem_check(task->problem, turn, answer, "lkd");
    }
    free(answer);
}

void task_check(struct task *task, lk_policy policy)
{
    if (task->problem->shape != POPULATION) {
        check_answers(task, policy);
        return;
    }
    lk_population *population = open_population(task->problem, task->client);
    population_check_best(task->problem, task->client, policy, population);
    lk_population_free(population);
}

static bool is_loaded(const struct problem *problem, lk_client *client)
{
    lk_buffer *answer = NULL;
    bool loaded = lk_buffer_open(client, name_of(problem, "answer").text, &answer) == LK_OK;
    lk_buffer_free(answer);
    return loaded;
}

static void load_population(const struct problem *problem, lk_client *client, lk_policy policy)
{
    struct name name = name_of(problem, "population");
    lk_population *population = NULL;
    if (lk_population_open(client, name.text, &population) != LK_OK) {
        population = population_start(problem, client, policy, NULL);
        must(client, lk_population_keep(population, name.text));
    }
    lk_population_free(population);
}

void problem_upload(const struct problem *problem, lk_client *client)
{
    if (recipes[problem->shape].upload)
        recipes[problem->shape].upload(problem, client);
    keep_vector(problem, client, "answer", problem->rows, NULL);
}

void problem_load(const struct problem *problem, lk_client *client, lk_policy policy)
{
    if (problem->shape == POPULATION) {
        load_population(problem, client, policy);
        return;
    }
    if (is_loaded(problem, client))
        return;
    problem_upload(problem, client);
    struct task task = task_plan(problem, client, policy);
    task_check(&task, policy);
    task_free(&task);
}

void workload_load(const struct workload *workload, lk_client *client, lk_policy policy)
{
    for (unsigned i = 0; i < workload->count; i++)
        problem_load(&workload->problems[i], client, policy);
}
