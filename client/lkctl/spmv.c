#include "client/choices.h"
#include "client/lkctl/convert.h"
#include "client/lkctl/job.h"
#include "client/lkctl/matrix.h"
#include "protocol/element.h"

enum { Y };

static enum exit_status check(const struct session *session)
{
    const struct options *options = &session->options;
    if ((options->beta.real != 0 || options->beta.imag != 0) && !options->y)
        return FAIL_WITH(EXIT_USAGE, "--beta has nothing to multiply: give --y VECTOR too");
    if (options->y && !options->given[OPTION_BETA])
        return FAIL_WITH(EXIT_USAGE, "--y would be multiplied by 0: give --beta B too");
    return EXIT_DONE;
}

static lk_transpose transpose_of(const struct options *options)
{
    if (options->given[OPTION_CONJUGATE])
        return LK_CONJUGATE_TRANSPOSE;
    return options->given[OPTION_TRANSPOSE] ? LK_TRANSPOSE : LK_NO_TRANSPOSE;
}

/* An option that makes the product complex, or NULL. */
static const char *complex_option(const struct options *options, const struct operand *x,
                                  const struct operand *y)
{
    if (operand_is_complex(x) || operand_is_complex(y))
        return operand_is_complex(x) ? "--x" : "--y";
    if (options->alpha.imag != 0 || options->beta.imag != 0)
        return options->alpha.imag != 0 ? "--alpha" : "--beta";
    return NULL;
}

static enum exit_status upload_a(const struct session *session, const char *complex_because, lk_matrix **a)
{
    const char *source = session->operands[0];
    enum exit_status status = matrix_upload(session, source, complex_because != NULL, a);
    if (status || !complex_because || element_is_complex(lk_matrix_precision(*a)))
        return status;
    return FAIL_WITH(EXIT_USAGE, "%s is complex, but %s was loaded as a real matrix: give its file instead",
                     complex_because, source);
}

static enum exit_status upload_vectors(const struct session *session, struct job *job, struct operand *x,
                                       struct operand *y, lk_spmv *spmv)
{
    lk_element element = lk_matrix_precision(spmv->a);
    struct vector rows = {element, (size_t)lk_matrix_rows(spmv->a), job->shared, "each row of the matrix"};
    struct vector cols = {element, (size_t)lk_matrix_cols(spmv->a), job->shared, "each column of the matrix"};
    const struct vector *in = spmv->transpose ? &rows : &cols, *out = spmv->transpose ? &cols : &rows;
    enum exit_status status = operand_upload(session, x, in, &spmv->x);
    /* y is always the job's own, so that a loaded --y stays as it is. */
    if (!status)
        status = vector_create(session, out, &spmv->y);
    if (status || !y->source)
        return status;
    job->presets->buffer = spmv->y;
    return operand_take(session, y, out, &job->presets->elements);
}

/* The vectors come first: they say whether the matrix must be complex. */
static enum exit_status upload(const struct session *session, struct job *job, lk_spmv *spmv)
{
    const struct options *options = &session->options;
    struct operand x, y = {0};
    enum exit_status status = operand_open(session, options->x, &x);
    if (!status)
        status = operand_open(session, options->y, &y);
    if (!status)
        status = upload_a(session, complex_option(options, &x, &y), &spmv->a);
    if (!status)
        status = upload_vectors(session, job, &x, &y, spmv);
    array_free(&y.array);
    array_free(&x.array);
    return status;
}

static enum exit_status check_factors(const struct options *options, const lk_matrix *a)
{
    if (element_precision(lk_matrix_precision(a)) != LK_F32)
        return EXIT_DONE;
    double alpha[] = {options->alpha.real, options->alpha.imag},
           beta[] = {options->beta.real, options->beta.imag};
    enum exit_status status = convert_check_single(&(struct array){1, alpha, true}, "--alpha");
    return status ? status : convert_check_single(&(struct array){1, beta, true}, "--beta");
}

static enum exit_status prepare(const struct session *session, struct job *job)
{
    const struct options *options = &session->options;
    lk_spmv spmv = {.transpose = transpose_of(options)};
    enum exit_status status = upload(session, job, &spmv);
    if (!status)
        status = check_factors(options, spmv.a);
    if (status)
        return status;
    job->outputs[Y].buffer = spmv.y;
    json_object_update_new(job->result, matrix_shape(spmv.a));
    lk_arg args[] = {lk_arg_matrix("a", spmv.a),
                     lk_arg_buffer("x", spmv.x),
                     lk_arg_buffer("y", spmv.y),
                     lk_arg_real("alpha", options->alpha.real),
                     lk_arg_real("alpha_imag", options->alpha.imag),
                     lk_arg_real("beta", options->beta.real),
                     lk_arg_real("beta_imag", options->beta.imag),
                     lk_arg_text("transpose", transpose_names[spmv.transpose])};
    return job_plan(session, job, STEP_OF("spmv", args));
}

static enum exit_status finish(const struct session *session, struct job *job,
                               const lk_completion *completion)
{
    (void)completion;
    return vector_report(session, job->outputs[Y].buffer, job->result);
}

#define SPMV_OPTIONS                                                                           \
    OPTIONS(OPTION_X, OPTION_Y, OPTION_ALPHA, OPTION_BETA, OPTION_TRANSPOSE, OPTION_CONJUGATE, \
            OPTION_FORMAT, OPTION_OUTPUT)

const struct job_kind job_spmv = {
    {"spmv", "MATRIX", 1, SPMV_OPTIONS, "y = alpha A x + beta y"},
    .outputs = {[Y] = {"y", CONTENT_ARRAY}},
    .check = check,
    .check_path = array_check_path,
    .prepare = prepare,
    .finish = finish,
};
