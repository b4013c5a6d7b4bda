#include <math.h>

#include "client/lkctl/job.h"

static enum exit_status upload_vectors(struct session *session, struct job *job, lk_spmv *spmv)
{
    const struct options *options = &session->options;
    lk_element precision = lk_matrix_precision(spmv->a);
    struct vector x = {precision, (size_t)lk_matrix_cols(spmv->a), "each column of the matrix", job->shared,
                       NULL};
    /* y is always the job's own, so that a loaded --y stays as it is. */
    job->output = (struct vector){precision, (size_t)lk_matrix_rows(spmv->a), "each row of the matrix",
                                  job->shared, NULL};
    enum exit_status status = upload_vector(session, options->x, &x);
    if (!status && options->y)
        status = vector_read_source(session, options->y, &job->output, &job->start);
    if (!status)
        status = vector_create(session, &job->output);
    spmv->x = x.buffer;
    spmv->y = job->output.buffer;
    return status;
}

static enum exit_status prepare(struct session *session, struct job *job)
{
    const struct options *options = &session->options;
    if (options->beta != 0 && !options->y)
        return FAIL_WITH(EXIT_USAGE, "--beta has nothing to multiply: give --y VECTOR too");
    lk_spmv spmv = {.alpha = options->alpha, .beta = options->beta};
    enum exit_status status = upload_matrix(session, session->operands[0], &spmv.a);
    if (!status)
        status = upload_vectors(session, job, &spmv);
    if (status)
        return status;
    json_object_update_new(job->result, matrix_shape(spmv.a));
    lk_arg args[] = {lk_arg_matrix("a", spmv.a), lk_arg_buffer("x", spmv.x), lk_arg_buffer("y", spmv.y),
                     lk_arg_real("alpha", spmv.alpha), lk_arg_real("beta", spmv.beta)};
    return job_plan(session, job, (lk_step){"spmv", args, .arg_count = sizeof args / sizeof *args});
}

static void finish(struct job *job, const struct array *y)
{
    /* On x86-64 and Arm a long double has the range to square any double. */
    long double squares = 0;
    for (size_t i = 0; i < y->length; i++)
        squares += (long double)y->values[i] * y->values[i];
    json_object_set_new(job->result, "norm2", report_number((double)sqrtl(squares)));
}

#define SPMV_OPTIONS \
    (OPTION(X) | OPTION(Y) | OPTION(ALPHA) | OPTION(BETA) | OPTION(PRECISION) | OPTION(OUTPUT))

const struct job_kind job_spmv = {
    {"spmv", "MATRIX", 1, SPMV_OPTIONS, "y = alpha A x + beta y"}, prepare, finish};
