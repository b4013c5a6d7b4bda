#include "bench/recipes.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/daemon.h"
#include "bench/module.h"
#include "bench/population.h"

enum { NO_DEPTH = -2 };

/* A problem's address tells it from all others, in a forked child too. */
struct name name_of(const struct problem *problem, const char *part)
{
    struct name name;
    snprintf(name.text, sizeof name.text, "%s-%" PRIxPTR, part, (uintptr_t)problem);
    return name;
}

void keep_vector(const struct problem *problem, lk_client *client, const char *part, int64_t length,
                 const void *data)
{
    lk_buffer *buffer = NULL;
    must(client, lk_buffer_create_typed(client, problem->on_host ? LK_SHARED : LK_DEVICE, problem->element,
                                        (size_t)length, &buffer));
    if (data)
        must(client, lk_buffer_write(buffer, 0, data, lk_buffer_size(buffer)));
    must(client, lk_buffer_keep(buffer, name_of(problem, part).text));
    lk_buffer_free(buffer);
}

static void upload_x(const struct problem *problem, lk_client *client)
{
    keep_vector(problem, client, "x", problem->cols, problem->x);
}

static void keep_operands(const struct problem *problem, lk_client *client, lk_matrix *a)
{
    must(client, lk_matrix_keep(a, name_of(problem, "a").text));
    lk_matrix_free(a);
    upload_x(problem, client);
}

static void upload_sparse(const struct problem *problem, lk_client *client)
{
    lk_csr csr = {problem->rows,   problem->cols,    problem->offsets,         problem->columns,
                  problem->values, problem->element, .format = problem->format};
    lk_matrix *a = NULL;
    must(client, lk_matrix_from_csr(client, &csr, &a));
    keep_operands(problem, client, a);
}

static void upload_dense(const struct problem *problem, lk_client *client)
{
    lk_dense dense = {problem->rows, problem->cols, problem->values, .precision = problem->element};
    lk_matrix *a = NULL;
    must(client, lk_matrix_from_dense(client, &dense, &a));
    keep_operands(problem, client, a);
}

static void upload_graph(const struct problem *problem, lk_client *client)
{
    lk_arcs arcs = {.vertices = problem->rows, .offsets = problem->offsets, .to = problem->columns};
    lk_graph *graph = NULL;
    must(client, lk_graph_from_arcs(client, &arcs, &graph));
    must(client, lk_graph_keep(graph, name_of(problem, "graph").text));
    lk_graph_free(graph);
}

static void upload_kernel(const struct problem *problem, lk_client *client)
{
    module_load(client, LIMITER);
    upload_x(problem, client);
}

static lk_buffer *open_x(const struct task *task)
{
    lk_buffer *x = NULL;
    must(task->client, lk_buffer_open(task->client, name_of(task->problem, "x").text, &x));
    return x;
}

static void open_operands(const struct task *task, lk_matrix **a, lk_buffer **x)
{
    must(task->client, lk_matrix_open(task->client, name_of(task->problem, "a").text, a));
    *x = open_x(task);
}

static void plan_product(struct task *task, lk_policy policy)
{
    lk_client *client = task->client;
    lk_spmv spmv = {.y = task->answer, .alpha = 1};
    open_operands(task, &spmv.a, &spmv.x);
    must(client, lk_plan_spmv(client, policy, &spmv, &task->plan));
    lk_buffer_free(spmv.x);
    lk_matrix_free(spmv.a);
}

static void plan_system(struct task *task, lk_policy policy)
{
    lk_cg cg = {.x = task->answer, .tolerance = LK_NONE, .max_iterations = task->problem->steps};
    open_operands(task, &cg.a, &cg.b);
    must(task->client, lk_plan_cg(task->client, policy, &cg, &task->plan));
    task->ending = LK_NOT_CONVERGED;
    lk_buffer_free(cg.b);
    lk_matrix_free(cg.a);
}

/* The steps write a spare buffer and the answer in turn, and the last one the answer. */
static void plan_kernel(struct task *task, lk_policy policy)
{
    enum { ARGS = 3 };
    lk_client *client = task->client;
    unsigned count = task->problem->steps;
    lk_buffer *x = open_x(task), *spare = NULL;
    must(client, lk_buffer_create_typed(client, LK_DEVICE, LK_F64, lk_buffer_length(x), &spare));
    lk_step *steps = allocate(count, sizeof *steps);
    lk_arg(*args)[ARGS] = allocate(count, sizeof *args);
    const lk_buffer *from = x;
    for (unsigned i = 0; i < count; i++) {
        const lk_buffer *to = (count - i) % 2 ? task->answer : spare;
        args[i][0] = lk_arg_buffer("x", from);
        args[i][1] = lk_arg_buffer("y", to);
        args[i][2] = lk_arg_real("softness", SOFTNESS);
        steps[i] = (lk_step){"limit", args[i], .arg_count = ARGS};
        from = to;
    }
    must(client, lk_plan_create(client, policy, steps, count, &task->plan));
    free(args);
    free(steps);
    lk_buffer_free(spare);
    lk_buffer_free(x);
}

static void plan_search(struct task *task, lk_policy policy)
{
    lk_client *client = task->client;
    lk_graph *graph = NULL;
    must(client, lk_graph_open(client, name_of(task->problem, "graph").text, &graph));
    lk_arg args[] = {lk_arg_graph("graph", graph), lk_arg_input("source", ROOT_INPUT),
                     lk_arg_buffer("depths", task->answer)};
    lk_step step = {"bfs", args, .arg_count = sizeof args / sizeof *args};
    must(client, lk_plan_create(client, policy, &step, 1, &task->plan));
    lk_graph_free(graph);
}

static void plan_solve(struct task *task, lk_policy policy)
{
    const struct problem *problem = task->problem;
    lk_poisson_problem grid = {.options = problem->options};
    for (int axis = 0; axis < problem->dims; axis++) {
        grid.n[axis] = problem->side;
        grid.spacing[axis] = problem->spacing;
    }
    lk_poisson poisson = {.f = task->answer};
    must(task->client, lk_solver_create(task->client, &grid, &poisson.solver));
    must(task->client, lk_plan_poisson(task->client, policy, &poisson, &task->plan));
    task->scratch_bytes = lk_solver_scratch_size(poisson.solver);
    lk_solver_free(poisson.solver);
}

lk_population *open_population(const struct problem *problem, lk_client *client)
{
    lk_population *population = NULL;
    must(client, lk_population_open(client, name_of(problem, "population").text, &population));
    return population;
}

static void plan_generations(struct task *task, lk_policy policy)
{
    lk_population *population = open_population(task->problem, task->client);
    task->plan = population_plan(task->problem, task->client, policy, population);
    lk_population_free(population);
}

static void plan_sort(struct task *task, lk_policy policy)
{
    lk_sort sort = {.keys = open_x(task), .sorted_keys = task->answer};
    must(task->client, lk_plan_sort(task->client, policy, &sort, &task->plan));
    lk_buffer_free(sort.keys);
}

static void plan_saxpy(struct task *task, lk_policy policy)
{
    lk_buffer *x = open_x(task);
    must(task->client, lk_plan_axpy(task->client, policy, SAXPY_ALPHA, x, 1, task->answer, &task->plan));
    lk_buffer_free(x);
}

static void plan_transpose(struct task *task, lk_policy policy)
{
    int side = task->problem->side;
    lk_buffer *x = open_x(task);
    must(task->client, lk_plan_transpose(task->client, policy, side, side, x, task->answer, &task->plan));
    lk_buffer_free(x);
}

static void plan_bodies(struct task *task, lk_policy policy)
{
    lk_nbody nbody = {task->answer, task->problem->steps, .dt = BODY_DT, .softening = BODY_SOFTENING};
    must(task->client, lk_plan_nbody(task->client, policy, &nbody, &task->plan));
}

const struct recipe recipes[SHAPES] = {
    [SPARSE] = {upload_sparse, plan_product, NAN},
    [DENSE] = {upload_dense, plan_product, NAN},
    [GRAPH] = {upload_graph, plan_search, NO_DEPTH},
    [GRID] = {.plan = plan_solve},
    [POPULATION] = {.plan = plan_generations},
    [KERNEL] = {upload_kernel, plan_kernel, NAN},
    [SYSTEM] = {upload_sparse, plan_system, NAN},
    [KEYS] = {upload_x, plan_sort, 0},
    [VECTORS] = {upload_x, .plan = plan_saxpy},
    [SQUARE] = {upload_x, plan_transpose, NAN},
    [BODIES] = {.plan = plan_bodies},
};
