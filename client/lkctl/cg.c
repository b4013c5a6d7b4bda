#include <math.h>

#include "client/lkctl/convert.h"
#include "client/lkctl/elements.h"
#include "client/lkctl/job.h"
#include "client/lkctl/matrix.h"
#include "client/lkctl/symmetry.h"

enum { X, A };

enum { ITERATIONS_PER_ROW = 10 };

static enum exit_status check(const struct session *session)
{
    if (session->options.given[OPTION_DETACH] && session->options.repeat > 1)
        return FAIL_WITH(EXIT_USAGE, "a detached cg job is one solve: leave out --repeat or --detach");
    return EXIT_DONE;
}

static enum exit_status upload_a(const struct session *session, lk_matrix **a)
{
    const char *source = session->operands[0];
    enum exit_status status = matrix_upload(session, source, false, a);
    if (!status && lk_matrix_rows(*a) != lk_matrix_cols(*a))
        return FAIL_WITH(EXIT_USAGE, "%s is %lld x %lld, but cg needs a square matrix", source,
                         (long long)lk_matrix_rows(*a), (long long)lk_matrix_cols(*a));
    if (!status && element_is_complex(lk_matrix_precision(*a)))
        return FAIL_WITH(EXIT_USAGE, "%s is complex, but cg needs a real matrix", source);
    return status;
}

static enum exit_status open_real(const struct session *session, const char *source, struct operand *operand)
{
    enum exit_status status = operand_open(session, source, operand);
    if (!status && operand_is_complex(operand))
        return FAIL_WITH(EXIT_USAGE, "%s is complex: solve for the real and imaginary parts apart", source);
    return status;
}

/* x is always the job's own, so that a loaded --x stays as it is. */
static enum exit_status upload_vectors(const struct session *session, struct job *job, lk_cg *cg)
{
    struct vector rows = {lk_matrix_precision(cg->a), (size_t)lk_matrix_rows(cg->a), job->shared,
                          "each row of the matrix"};
    struct operand b, x = {0};
    enum exit_status status = open_real(session, session->options.b, &b);
    if (!status)
        status = open_real(session, session->options.x, &x);
    if (!status)
        status = operand_upload(session, &b, &rows, &cg->b);
    if (!status)
        status = vector_create(session, &rows, &cg->x);
    if (!status && cg->from_x) {
        job->presets->buffer = cg->x;
        status = operand_take(session, &x, &rows, &job->presets->elements);
    }
    array_free(&x.array);
    array_free(&b.array);
    return status;
}

static enum exit_status prepare(const struct session *session, struct job *job)
{
    const struct options *options = &session->options;
    lk_cg cg = {.jacobi = options->given[OPTION_JACOBI], .from_x = options->x};
    enum exit_status status = upload_a(session, &cg.a);
    if (!status)
        status = upload_vectors(session, job, &cg);
    if (status)
        return status;
    lk_element precision = lk_matrix_precision(cg.a);
    cg.tolerance = options->given[OPTION_TOLERANCE] ? options->tolerance : precision == LK_F32 ? 1e-5 : 1e-8;
    cg.max_iterations = options->given[OPTION_MAX_ITERATIONS] ? options->max_iterations
                                                              : ITERATIONS_PER_ROW * lk_matrix_rows(cg.a);
    job->outputs[X].buffer = cg.x;
    job->outputs[A].matrix = cg.a;
    json_object_update_new(job->result, matrix_shape(cg.a));
    json_object_update_new(job->result, json_pack("{ss sb sf sI}", "precision", precision_name(precision),
                                                  "jacobi", cg.jacobi, "tolerance", cg.tolerance,
                                                  "max_iterations", (json_int_t)cg.max_iterations));
    status =
        session_check(session, lk_plan_cg(session->client, session_policy(session), &cg, &job->plan), NULL);
    return status ? status : job_fill_presets(session, job);
}

static void add_results(const struct job *job, const lk_completion *completion)
{
    json_object_set_new(job->result, "iterations", json_integer(completion->results[1].integer));
    json_object_set_new(job->result, "residual", report_number(completion->results[0].real));
}

static enum exit_status finish(const struct session *session, struct job *job,
                               const lk_completion *completion)
{
    add_results(job, completion);
    const char *path = session->options.output;
    return path ? elements_save(session, job->outputs[X].buffer, NULL, path) : EXIT_DONE;
}

static bool is_asymmetric(const struct session *session, lk_matrix *a, struct asymmetry *worst)
{
    struct sparse sparse;
    if (matrix_read_back(session, a, &sparse) != EXIT_DONE)
        return false;
    bool found = asymmetry_find(&sparse, lk_matrix_precision(a), worst);
    sparse_free(&sparse);
    return found;
}

static const char *advice_for(const struct job *job, lk_status status, double residual)
{
    if (status == LK_BREAKDOWN)
        return isfinite(residual) ? "the matrix is not positive definite, or its values are extreme"
                                  : "look for NaN, infinite or extreme values in the matrix, b and x";
    if (integer_of(job->result, "iterations") >= integer_of(job->result, "max_iterations"))
        return json_is_true(json_object_get(job->result, "jacobi"))
                   ? "raise --max-iterations or --tolerance"
                   : "try --jacobi, or raise --max-iterations or --tolerance";
    return lk_matrix_precision(job->outputs[A].matrix) == LK_F32
               ? "rounding bars the way, so use --precision double or raise --tolerance"
               : "rounding bars the way, so raise --tolerance";
}

static void judge(const struct session *session, const struct job *job, lk_status status,
                  const lk_completion *completion, struct verdict *verdict)
{
    add_results(job, completion);
    double residual = completion->results[0].real;
    long long iterations = completion->results[1].integer;
    struct asymmetry at = {0};
    bool asymmetric = is_asymmetric(session, job->outputs[A].matrix, &at);
    json_object_set_new(job->result, "symmetric", json_boolean(!asymmetric));
    char advice[256];
    if (asymmetric)
        snprintf(advice, sizeof advice,
                 "the matrix is not symmetric, so it needs another method: counted from 1, A(%lld,%lld) is "
                 "%.15g but A(%lld,%lld) is %.15g",
                 (long long)at.row + 1, (long long)at.column + 1, at.value, (long long)at.column + 1,
                 (long long)at.row + 1, at.mirrored);
    else
        snprintf(advice, sizeof advice, "%s", advice_for(job, status, residual));
    snprintf(verdict->text, sizeof verdict->text, "cg %s, with a residual of %.3g after %lld iteration%s: %s",
             status == LK_BREAKDOWN ? "broke down" : "did not converge", fabs(residual), iterations,
             iterations == 1 ? "" : "s", advice);
}

#define CG_OPTIONS                                                                                     \
    OPTIONS(OPTION_B, OPTION_X, OPTION_TOLERANCE, OPTION_MAX_ITERATIONS, OPTION_JACOBI, OPTION_FORMAT, \
            OPTION_OUTPUT)

const struct job_kind job_cg = {
    {"cg", "MATRIX", 1, CG_OPTIONS, "Solve A x = b by conjugate gradients"},
    .outputs = {[X] = {"x", CONTENT_ARRAY}, [A] = {"a", CONTENT_MATRIX}},
    .check = check,
    .check_path = array_check_path,
    .prepare = prepare,
    .finish = finish,
    .judge = judge,
};
