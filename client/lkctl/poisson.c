#include <math.h>

#include "client/lkctl/convert.h"
#include "client/lkctl/grid.h"
#include "client/lkctl/job.h"
#include "client/lkctl/phases.h"
#include "client/lkctl/residual.h"
#include "client/lkctl/solver.h"
#include "client/lkctl/tuning.h"
#include "client/lkctl/walls.h"

/* F is a copy of what U started as, for the lkctl that collects a detached job. */
enum { U, F, WALLS, MEANS, TIMES };

static enum exit_status check(const struct session *session)
{
    const struct options *options = &session->options;
    double shift = options->shift;
    if (options->precision == LK_F32 && convert_check_single(&(struct array){1, &shift, false}, "--shift"))
        return EXIT_USAGE;
    return solver_check(session);
}

static enum exit_status read_f(const struct session *session, struct job *job, struct problem *problem)
{
    const char *source = session->operands[0];
    struct grid f;
    enum exit_status status = grid_take(session, source, &f);
    if (!status)
        status = problem_pose(&session->options, &f.shape, problem);
    if (!status)
        status = convert_to_elements(&f.array, problem->lk.precision, source, &job->presets->elements);
    array_free(&f.array);
    return status;
}

static enum exit_status upload_walls(const struct session *session, const struct problem *problem,
                                     lk_buffer **buffer)
{
    struct operand walls = {.source = session->options.boundary_values};
    enum exit_status status = walls_take(session, problem, &walls.array);
    struct vector vector = {problem->lk.precision, .length = walls.array.length};
    if (!status)
        status = operand_upload(session, &walls, &vector, buffer);
    array_free(&walls.array);
    return status;
}

static enum exit_status make_buffers(const struct session *session, struct job *job,
                                     const struct vector *grid, const struct problem *problem,
                                     const lk_solver *solver)
{
    struct vector means = {LK_F64, .length = (size_t)problem->lk.count};
    struct vector times = {LK_I64, .length = lk_solver_times_length(solver)};
    enum exit_status status = vector_create(session, grid, &job->outputs[U].buffer);
    job->presets->buffer = job->outputs[U].buffer;
    if (!status && session->options.given[OPTION_DETACH])
        status = preset_copy(session, job->presets);
    job->outputs[F].buffer = job->presets->copy;
    if (!status && lk_solver_is_singular(solver))
        status = vector_create(session, &means, &job->outputs[MEANS].buffer);
    if (!status && session->options.given[OPTION_PHASES])
        status = vector_create(session, &times, &job->outputs[TIMES].buffer);
    return status;
}

static enum exit_status plan(const struct session *session, struct job *job, const lk_solver *solver)
{
    lk_arg args[] = {lk_arg_solver("solver", solver), lk_arg_buffer("f", job->outputs[U].buffer),
                     lk_arg_buffer("boundary_values", job->outputs[WALLS].buffer),
                     lk_arg_buffer("means", job->outputs[MEANS].buffer),
                     lk_arg_buffer("times", job->outputs[TIMES].buffer)};
    return job_plan(session, job, STEP_OF("poisson", args));
}

/* A large grid lies on the device even in a hot loop, since a solve passes over it several times. */
static enum exit_status prepare_solve(const struct session *session, struct job *job,
                                      const struct problem *problem, lk_solver_options wanted)
{
    struct vector grid = {problem->lk.precision, .length = shape_length(&problem->shape)};
    lk_solver *solver = NULL;
    enum exit_status status = solver_create(session, problem, wanted, vector_place(&grid), &solver);
    if (!status)
        status = make_buffers(session, job, &grid, problem, solver);
    if (status)
        return status;
    lk_solver_options in_force = lk_solver_get_options(solver);
    json_object_update_new(job->result, problem_describe(problem));
    json_object_update_new(job->result, tuning_describe(&in_force));
    return plan(session, job, solver);
}

static enum exit_status prepare(const struct session *session, struct job *job)
{
    lk_solver_options wanted;
    struct problem problem;
    enum exit_status status = solver_options(&session->options, &wanted);
    if (!status)
        status = read_f(session, job, &problem);
    if (!status && session->options.boundary_values)
        status = upload_walls(session, &problem, &job->outputs[WALLS].buffer);
    return status ? status : prepare_solve(session, job, &problem, wanted);
}

static enum exit_status download(const struct session *session, struct job *job, struct solution *solution)
{
    enum exit_status status = vector_download(session, job->outputs[U].buffer, &solution->u);
    if (!status && !job->presets->elements)
        status = vector_read(session, job->outputs[F].buffer, &job->presets->elements);
    solution->f = job->presets->elements;
    if (!status && job->outputs[WALLS].buffer)
        status = vector_download(session, job->outputs[WALLS].buffer, &solution->walls);
    if (!status && job->outputs[MEANS].buffer)
        status = vector_download(session, job->outputs[MEANS].buffer, &solution->means);
    return status;
}

static void add_findings(json_t *result, const struct problem *problem, const struct solution *solution)
{
    struct residual residual = residual_of(problem, solution);
    if (isnan(residual.backward))
        report_error("u is not finite: the solve overflowed, so scale f down");
    json_object_set_new(result, "residual", report_number(residual.relative));
    json_object_set_new(result, "backward_error", report_number(residual.backward));
    if (solution->means.length == 0)
        return;
    json_object_set_new(result, "mean", report_number(solution->means.values[0]));
    if (!problem->shape.batch)
        return;
    json_t *means = json_array();
    for (size_t i = 0; i < solution->means.length; i++)
        json_array_append_new(means, report_number(solution->means.values[i]));
    json_object_set_new(result, "means", means);
}

static enum exit_status save(const char *path, const struct problem *problem, struct array u)
{
    struct format_error error;
    if (grid_save(path, &(struct grid){u, .shape = problem->shape}, problem->lk.precision, &error))
        return EXIT_DONE;
    return FAIL_WITH(EXIT_USAGE, "%s", error.text);
}

static enum exit_status finish(const struct session *session, struct job *job,
                               const lk_completion *completion)
{
    (void)completion;
    struct problem problem;
    struct solution solution = {0};
    enum exit_status status = problem_recall(job->result, &problem);
    if (!status)
        status = download(session, job, &solution);
    if (!status)
        add_findings(job->result, &problem, &solution);
    if (!status && job->outputs[TIMES].buffer)
        status = phases_add(session, job->outputs[TIMES].buffer, job->result);
    if (!status && session->options.output)
        status = save(session->options.output, &problem, solution.u);
    array_free(&solution.means);
    array_free(&solution.walls);
    array_free(&solution.u);
    return status;
}

/* Lists are shown as the options spell them. */
static void print(json_t *summary)
{
    json_t *result = json_object_get(summary, "result"), *phases = json_object_get(result, "phases");
    struct shape shape = grid_shape_from(json_object_get(result, "shape"));
    json_object_set_new(result, "shape", json_string(shape_text(&shape).text));
    json_object_set_new(result, "spacing", report_as_text(json_object_get(result, "spacing")));
    report_fields(summary);
    if (phases) {
        putchar('\n');
        phases_print(phases);
    }
}

#define PROBLEM_OPTIONS                                                                     \
    OPTION_SHAPE, OPTION_BATCH, OPTION_SPACING, OPTION_SHIFT, OPTION_BOUNDARY, OPTION_GRID, \
        OPTION_BOUNDARY_VALUES
#define SOLVER_OPTIONS OPTION_METHOD, OPTION_TUNE, OPTION_OPTIONS

const struct job_kind job_poisson = {
    {"poisson", "RHS", 1, OPTIONS(PROBLEM_OPTIONS, SOLVER_OPTIONS, OPTION_PHASES, OPTION_OUTPUT),
     "Solve (-Laplacian + c) u = f in 2D or 3D"},
    .outputs = {[U] = {"u", CONTENT_ARRAY},
                [F] = {"f", CONTENT_ARRAY},
                [WALLS] = {"boundary_values", CONTENT_ARRAY},
                [MEANS] = {"means", CONTENT_ARRAY},
                [TIMES] = {"times", CONTENT_ARRAY}},
    .check = check,
    .check_path = grid_check_path,
    .prepare = prepare,
    .finish = finish,
    .print = print,
};
