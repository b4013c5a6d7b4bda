/* The kinds of work. Each answer comes from a closed form or a few lines of reference. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "tests/abuse/work.h"

/* Added to the Laplacian's diagonal, so that solves are well conditioned at any size. */
enum { SHIFT = 12, DIAGONAL = 4 + SHIFT };

#define PLAN(work, policy, ...) \
    work_plan(work, policy, (const lk_step[]){__VA_ARGS__}, COUNT(((const lk_step[]){__VA_ARGS__})))

static lk_buffer *input(struct work *work, size_t length)
{
    return work_array(work, &work->in, LK_F64, length);
}

static lk_buffer *output(struct work *work, size_t length)
{
    return work_array(work, &work->out, LK_F64, length);
}

/* Free it once the plan holds it. */
static lk_buffer *scratch(struct work *work, lk_element element, size_t length)
{
    lk_buffer *buffer = NULL;
    must(work->client, lk_buffer_create_typed(work->client, work->place, element, length, &buffer));
    return buffer;
}

static double set_input(struct work *work, double value)
{
    must(work->client, lk_plan_set_input(work->plan, 0, value));
    return value;
}

/* ---- Vectors ---- */

static lk_status plan_squares(struct work *work, lk_policy policy)
{
    lk_buffer *x = scratch(work, LK_F64, work->points);
    lk_status status = PLAN(work, policy, LK_STEP("fill", lk_arg_buffer("y", x), lk_arg_input("value", 0)),
                            LK_STEP("dot", lk_arg_buffer("x", x), lk_arg_buffer("y", x)));
    lk_buffer_free(x);
    return status;
}

static double pose_squares(struct work *work)
{
    double value = set_input(work, pick(10000));
    return (double)work->points * value * value;
}

/* Each job adds 1 to what the last left. */
static lk_status plan_tally(struct work *work, lk_policy policy)
{
    lk_buffer *ones = scratch(work, LK_F64, work->points), *sums = scratch(work, LK_F64, work->points);
    lk_status status = PLAN(work, policy, LK_STEP("fill", lk_arg_buffer("y", ones), lk_arg_real("value", 1)),
                            LK_STEP("axpy", lk_arg_buffer("x", ones), lk_arg_buffer("y", sums)),
                            LK_STEP("dot", lk_arg_buffer("x", ones), lk_arg_buffer("y", sums)));
    lk_buffer_free(ones);
    lk_buffer_free(sums);
    return status;
}

static double pose_tally(struct work *work)
{
    return (double)work->points * work->jobs;
}

static lk_status plan_loop(struct work *work, lk_policy policy)
{
    return PLAN(work, policy, lk_step_set("k = 0; sum = 0"), lk_step_loop((uint32_t)work->rows),
                (lk_step){.kind = "noop"}, lk_step_set("k = k + 1; sum = sum + k"), lk_step_end(),
                lk_step_results("int sum"));
}

static double pose_loop(struct work *work)
{
    return (double)(work->rows * (work->rows + 1)) / 2;
}

static lk_status plan_endless(struct work *work, lk_policy policy)
{
    return PLAN(work, policy, lk_step_loop(0), (lk_step){.kind = "noop"}, lk_step_end());
}

static double pose_nothing(struct work *work)
{
    (void)work;
    return NAN;
}

static double pose_same(struct work *work)
{
    memcpy(work->out.values, work->in.values, work->points * sizeof(double));
    return NAN;
}

static lk_status plan_scale(struct work *work, lk_policy policy)
{
    lk_buffer *x = input(work, work->points), *y = output(work, work->points);
    return PLAN(work, policy,
                LK_STEP("axpy", lk_arg_buffer("x", x), lk_arg_buffer("y", y), lk_arg_input("alpha", 0),
                        lk_arg_real("beta", 0)));
}

static double pose_scale(struct work *work)
{
    double alpha = set_input(work, 1 + pick(100));
    for (size_t i = 0; i < work->points; i++)
        work->out.values[i] = alpha * work->in.values[i];
    return NAN;
}

static lk_status plan_transpose(struct work *work, lk_policy policy)
{
    lk_buffer *x = input(work, work->points), *y = output(work, work->points);
    return PLAN(work, policy,
                LK_STEP("transpose", lk_arg_buffer("x", x), lk_arg_buffer("y", y),
                        lk_arg_integer("rows", (int64_t)work->rows),
                        lk_arg_integer("cols", (int64_t)work->cols)));
}

static double pose_transpose(struct work *work)
{
    for (size_t i = 0; i < work->points; i++)
        work->out.values[i % work->cols * work->rows + i / work->cols] = work->in.values[i];
    return NAN;
}

static lk_status plan_sort(struct work *work, lk_policy policy)
{
    lk_buffer *keys = input(work, work->points), *sorted = output(work, work->points);
    return PLAN(work, policy,
                LK_STEP("sort", lk_arg_buffer("keys", keys), lk_arg_buffer("sorted_keys", sorted)));
}

/* The keys are a shuffle of the answer. */
static double pose_sort(struct work *work)
{
    double key = -1000, *keys = work->in.values;
    for (size_t i = 0; i < work->points; i++) {
        work->out.values[i] = key += keys[i];
        size_t other = pick(i + 1);
        keys[i] = keys[other];
        keys[other] = key;
    }
    return NAN;
}

void work_load_module(lk_client *client)
{
    static const char source[] =
        "#include <lk_module.h>\n"
        "LK_SUM_KERNEL(weigh, (i), \"the sum of i x\", LK_READ(double, x, \"the weights\"))\n"
        "{ return (double)i * x[i]; }\n";
    must(client, lk_module_load_source(client, "abuse", source, strlen(source), NULL, NULL));
}

static lk_status plan_weigh(struct work *work, lk_policy policy)
{
    lk_buffer *x = input(work, work->points);
    return PLAN(work, policy, LK_STEP("weigh", lk_arg_buffer("x", x)));
}

static double pose_weigh(struct work *work)
{
    double sum = 0;
    for (size_t i = 0; i < work->points; i++)
        sum += (double)i * work->in.values[i];
    return sum;
}

/* ---- The grid's Laplacian, as a matrix, a graph and a Poisson problem ---- */

/* Gives how many a point has. */
static unsigned neighbours_of(const struct work *work, size_t point, size_t neighbours[4])
{
    assert(work->cols > 0);
    unsigned count = 0;
    if (point >= work->cols)
        neighbours[count++] = point - work->cols;
    if (point % work->cols > 0)
        neighbours[count++] = point - 1;
    if (point % work->cols < work->cols - 1)
        neighbours[count++] = point + 1;
    if (point + work->cols < work->points)
        neighbours[count++] = point + work->cols;
    return count;
}

static void apply_stencil(const struct work *work, const double *u, double *f)
{
    for (size_t i = 0, neighbours[4]; i < work->points; i++) {
        f[i] = DIAGONAL * u[i];
        for (unsigned n = neighbours_of(work, i, neighbours); n--;)
            f[i] -= u[neighbours[n]];
    }
}

/* The diagonal comes first. */
static lk_coo list_stencil(const struct work *work)
{
    size_t room = 5 * work->points, count = work->points;
    int32_t *rows = allocate(room, sizeof *rows), *columns = allocate(room, sizeof *columns);
    double *values = allocate(room, sizeof *values);
    for (size_t i = 0, neighbours[4]; i < work->points; i++) {
        rows[i] = columns[i] = (int32_t)i;
        values[i] = DIAGONAL;
        for (unsigned n = neighbours_of(work, i, neighbours); n--; count++) {
            rows[count] = (int32_t)i;
            columns[count] = (int32_t)neighbours[n];
            values[count] = -1;
        }
    }
    int64_t side = (int64_t)work->points;
    return (lk_coo){side, side, (int64_t)count, rows, columns, values, .format = (lk_format)pick(3)};
}

static void free_list(const lk_coo *list)
{
    free((void *)list->row_indices);
    free((void *)list->columns);
    free((void *)list->values);
}

static lk_matrix *make_stencil(struct work *work)
{
    lk_coo list = list_stencil(work);
    lk_matrix *a = NULL;
    must(work->client, lk_matrix_from_coo(work->client, &list, &a));
    free_list(&list);
    return a;
}

static lk_status plan_spmv(struct work *work, lk_policy policy)
{
    lk_matrix *a = make_stencil(work);
    lk_buffer *x = input(work, work->points), *y = output(work, work->points);
    lk_status status =
        PLAN(work, policy,
             LK_STEP("spmv", lk_arg_matrix("a", a), lk_arg_buffer("x", x), lk_arg_buffer("y", y),
                     lk_arg_text("transpose", one_in(4) ? "yes" : "no")));
    lk_matrix_free(a);
    return status;
}

static double pose_spmv(struct work *work)
{
    apply_stencil(work, work->in.values, work->out.values);
    return NAN;
}

/* New values go to a matrix, on to its reversal, out and in again, and end as that one's diagonal. */
static lk_status plan_values(struct work *work, lk_policy policy)
{
    lk_matrix *a = make_stencil(work), *b = NULL;
    int32_t *order = allocate(work->points, sizeof *order);
    for (size_t i = 0; i < work->points; i++)
        order[i] = (int32_t)(work->points - 1 - i);
    must(work->client, lk_matrix_permute(a, order, &b));
    free(order);
    size_t entries = (size_t)lk_matrix_entries(a);
    lk_buffer *values = input(work, entries), *y = output(work, work->points);
    lk_buffer *between = scratch(work, LK_F64, entries);
    lk_status status =
        PLAN(work, policy, LK_STEP("set_values", lk_arg_matrix("a", a), lk_arg_buffer("values", values)),
             LK_STEP("permute", lk_arg_matrix("a", a), lk_arg_matrix("b", b)),
             LK_STEP("entries", lk_arg_matrix("a", b), lk_arg_buffer("values", between)),
             LK_STEP("set_values", lk_arg_matrix("a", b), lk_arg_buffer("values", between)),
             LK_STEP("diagonal", lk_arg_matrix("a", b), lk_arg_buffer("y", y)));
    lk_buffer_free(between);
    lk_matrix_free(a);
    lk_matrix_free(b);
    return status;
}

static double pose_values(struct work *work)
{
    for (size_t i = 0; i < work->points; i++)
        work->out.values[work->points - 1 - i] = work->in.values[i];
    return NAN;
}

static lk_status plan_cg(struct work *work, lk_policy policy)
{
    lk_cg cg = {make_stencil(work), input(work, work->points), output(work, work->points), .tolerance = 1e-9,
                .jacobi = one_in(2)};
    lk_status status = lk_plan_cg(work->client, policy, &cg, &work->plan);
    lk_matrix_free(cg.a);
    return status;
}

static lk_status plan_poisson(struct work *work, lk_policy policy)
{
    lk_poisson_problem problem = {{(int64_t)work->rows, (int64_t)work->cols}, .shift = SHIFT};
    lk_solver *solver = NULL;
    must(work->client, lk_solver_create(work->client, &problem, &solver));
    lk_buffer *f = input(work, work->points), *u = output(work, work->points);
    lk_status status = PLAN(work, policy, LK_STEP("copy", lk_arg_buffer("x", f), lk_arg_buffer("y", u)),
                            LK_STEP("poisson", lk_arg_solver("solver", solver), lk_arg_buffer("f", u)));
    lk_solver_free(solver);
    return status;
}

/* The solution comes first, and the right-hand side from it. */
static double pose_solve(struct work *work)
{
    pose_same(work);
    apply_stencil(work, work->out.values, work->in.values);
    return NAN;
}

/* Its vertices are called by the numbers from `rows` up. */
static lk_graph *make_graph(struct work *work)
{
    lk_coo list = list_stencil(work);
    lk_graph *graph = NULL;
    lk_arcs arcs = {list.rows, list.entries, .from = list.row_indices, .to = list.columns,
                    .first_id = (int64_t)work->rows};
    must(work->client, lk_graph_from_arcs(work->client, &arcs, &graph));
    free_list(&list);
    return graph;
}

static lk_status plan_bfs(struct work *work, lk_policy policy)
{
    lk_graph *graph = make_graph(work);
    lk_buffer *depths = work_array(work, &work->out, LK_I32, work->points);
    lk_status status = PLAN(work, policy,
                            LK_STEP("bfs", lk_arg_graph("graph", graph), lk_arg_buffer("depths", depths),
                                    lk_arg_input("source", 0)));
    lk_graph_free(graph);
    return status;
}

static double pose_bfs(struct work *work)
{
    int source = (int)set_input(work, pick(work->points)), cols = (int)work->cols;
    for (int i = 0; i < (int)work->points; i++)
        work->out.values[i] = abs(i / cols - source / cols) + abs(i % cols - source % cols);
    return (double)work->points;
}

static lk_status plan_ids(struct work *work, lk_policy policy)
{
    lk_graph *graph = make_graph(work);
    lk_buffer *ids = work_array(work, &work->out, LK_I64, work->points);
    lk_status status =
        PLAN(work, policy, LK_STEP("vertex_ids", lk_arg_graph("graph", graph), lk_arg_buffer("ids", ids)));
    lk_graph_free(graph);
    return status;
}

/* For an output that the job before could pass for. All bits are set, which gives -1 or NaN. */
static void wipe_output(struct work *work)
{
    lk_buffer *out = work->out.buffer;
    memset(work->out.values, 0xff, lk_buffer_size(out));
    must(work->client, lk_buffer_write(out, 0, work->out.values, lk_buffer_size(out)));
}

static double pose_ids(struct work *work)
{
    wipe_output(work);
    for (size_t i = 0; i < work->points; i++)
        work->out.values[i] = (double)(work->rows + i);
    return NAN;
}

/* ---- A body for each row, over one step in which time, softening and gravity are all 1 ---- */

enum { SPEED = 3, MASS = 6 };

static lk_status plan_nbody(struct work *work, lk_policy policy)
{
    size_t length = work->rows * LK_BODY_LENGTH;
    lk_buffer *before = input(work, length), *after = output(work, length);
    return PLAN(
        work, policy, LK_STEP("copy", lk_arg_buffer("x", before), lk_arg_buffer("y", after)),
        LK_STEP("nbody", lk_arg_buffer("bodies", after), lk_arg_real("dt", 1), lk_arg_real("softening", 1)));
}

static void drift(double *bodies, const double *end)
{
    for (double *body = bodies; body < end; body += LK_BODY_LENGTH)
        for (int axis = 0; axis < 3; axis++)
            body[axis] += body[SPEED + axis] / 2;
}

static double pose_nbody(struct work *work)
{
    double *bodies = work->out.values, *end = bodies + work->rows * LK_BODY_LENGTH;
    memcpy(bodies, work->in.values, lk_buffer_size(work->in.buffer));
    drift(bodies, end);
    for (double *body = bodies; body < end; body += LK_BODY_LENGTH)
        for (const double *other = bodies; other < end; other += LK_BODY_LENGTH) {
            double way[] = {other[0] - body[0], other[1] - body[1], other[2] - body[2]};
            double square = way[0] * way[0] + way[1] * way[1] + way[2] * way[2] + 1;
            for (int axis = 0; axis < 3; axis++)
                body[SPEED + axis] += other[MASS] * way[axis] / (square * sqrt(square));
        }
    drift(bodies, end);
    return NAN;
}

/* ---- Populations, with an individual for each row and a gene for each column ---- */

static lk_population *make_population(struct work *work, lk_ga_problem problem)
{
    problem.genes = (int64_t)work->cols;
    problem.size = (int64_t)work->rows;
    problem.options = (lk_ga_options){.seed = pick(1000), .elites = 1};
    lk_population *herd = NULL;
    must(work->client, lk_population_create(work->client, &problem, &herd));
    return herd;
}

static const double *read_genes(struct work *work)
{
    must(work->client, lk_buffer_read(work->out.buffer, 0, work->out.values, work->points * sizeof(double)));
    return work->out.values;
}

/* A generation in each job. The output is every individual. */
static lk_status plan_ga(struct work *work, lk_policy policy)
{
    lk_population *herd = make_population(work, (lk_ga_problem){.fitness = LK_FITNESS_SPHERE});
    lk_buffer *genomes = output(work, work->points);
    lk_status status = PLAN(
        work, policy, LK_STEP("ga", lk_arg_population("population", herd), lk_arg_real("generations", 1)),
        LK_STEP("ga_read", lk_arg_population("population", herd), lk_arg_buffer("genomes", genomes)));
    lk_population_free(herd);
    return status;
}

/* With an elite, the best so far is among the living. */
static void check_ga(struct work *work, const lk_completion *completion)
{
    const double *gene = read_genes(work);
    double best = INFINITY;
    for (size_t row = 0; row < work->rows; row++) {
        double fitness = 0;
        for (size_t col = 0; col < work->cols; col++, gene++)
            fitness += *gene * *gene;
        best = fmin(best, fitness);
    }
    work_expect(work, "results", 0, completion->results[0].real, best);
    work_expect(work, "results", 1, (double)completion->results[1].integer, work->jobs);
}

/* The output is the individuals, and the input their fitness. */
static lk_status plan_judge(struct work *work, lk_policy policy)
{
    lk_population *herd = make_population(work, (lk_ga_problem){LK_FITNESS_OWN, LK_GENOME_REALS, .high = 1});
    lk_buffer *genomes = output(work, work->points), *fitness = input(work, work->rows);
    lk_status status =
        PLAN(work, policy,
             LK_STEP("ga_ask", lk_arg_population("population", herd), lk_arg_buffer("genomes", genomes)),
             LK_STEP("ga_tell", lk_arg_population("population", herd), lk_arg_buffer("fitness", fitness)));
    lk_population_free(herd);
    return status;
}

/* Each generation is better than all before it. */
static double pose_judge(struct work *work)
{
    wipe_output(work);
    double best = INFINITY;
    for (size_t row = 0; row < work->rows; row++)
        best = fmin(best, work->in.values[row] -= (double)INPUT_BOUND * work->jobs);
    return best;
}

static void check_judge(struct work *work, const lk_completion *completion)
{
    (void)completion;
    const double *genes = read_genes(work);
    for (size_t i = 0; i < work->points; i++)
        work_expect(work, "output", i, genes[i], fmin(fmax(genes[i], 0), 1));
}

/* Every individual is replaced, and read back. */
static lk_status plan_replace(struct work *work, lk_policy policy)
{
    lk_population *herd = make_population(work, (lk_ga_problem){LK_FITNESS_SPHERE, .high = INPUT_BOUND});
    lk_buffer *given = input(work, work->points), *read = output(work, work->points);
    lk_status status =
        PLAN(work, policy,
             LK_STEP("ga_put", lk_arg_population("population", herd), lk_arg_buffer("genomes", given)),
             LK_STEP("ga_read", lk_arg_population("population", herd), lk_arg_buffer("genomes", read)));
    lk_population_free(herd);
    return status;
}

const struct work_kind work_kinds[] = {
    [SQUARES] = {"squares", plan_squares, .pose = pose_squares},
    {"tally", plan_tally, pose_tally, .counts = true},
    {"loop", plan_loop, .pose = pose_loop},
    {"endless", plan_endless, pose_nothing, .endless = true},
    {"scale", plan_scale, .pose = pose_scale},
    {"transpose", plan_transpose, .pose = pose_transpose},
    {"sort", plan_sort, .pose = pose_sort},
    {"weigh", plan_weigh, pose_weigh, .own = true},
    {"spmv", plan_spmv, .pose = pose_spmv},
    {"values", plan_values, .pose = pose_values},
    {"cg", plan_cg, pose_solve, .tolerance = 1e-3},
    {"poisson", plan_poisson, pose_solve, .tolerance = 1e-6},
    {"bfs", plan_bfs, .pose = pose_bfs},
    {"ids", plan_ids, .pose = pose_ids},
    {"nbody", plan_nbody, pose_nbody, .tolerance = 1e-8},
    {"ga", plan_ga, pose_nothing, .tolerance = 1e-8, .check = check_ga, .counts = true},
    {"judge", plan_judge, pose_judge, .check = check_judge},
    {"replace", plan_replace, .pose = pose_same},
};
static_assert(COUNT(work_kinds) == WORK_KINDS, "every kind is counted");
