/* `submit saxpy`: the kind axpy, with a beta of 1. */
#include "client/lkctl/convert.h"
#include "client/lkctl/elements.h"
#include "client/lkctl/job.h"

enum { Y };

static enum exit_status check(const struct session *session)
{
    const struct options *options = &session->options;
    double alpha = options->alpha.real;
    if (!options->given[OPTION_ALPHA])
        return FAIL_WITH(EXIT_USAGE, "the factor of x is missing: give --alpha A");
    if (options->alpha.imag != 0)
        return FAIL_WITH(EXIT_USAGE, "--alpha is complex, but saxpy is real: give a number such as -0.5");
    return options->precision == LK_F32 ? convert_check_single(&(struct array){1, &alpha, false}, "--alpha")
                                        : EXIT_DONE;
}

static enum exit_status open_real(const struct session *session, const char *source, struct operand *operand,
                                  size_t *length)
{
    enum exit_status status = operand_open(session, source, operand);
    if (status)
        return status;
    if (operand_is_complex(operand))
        return FAIL_WITH(EXIT_USAGE,
                         "%s is complex, but saxpy is real: give the real and imaginary parts apart",
                         source_name(source));
    *length =
        operand->loaded ? elements_count(operand->loaded, session->options.precision) : operand->array.length;
    return EXIT_DONE;
}

/* y is always the job's own, so that a loaded Y stays as it is. */
static enum exit_status upload(const struct session *session, struct job *job, lk_buffer **x_buffer)
{
    struct vector vector = {session->options.precision, .shared = job->shared, .one_value_for = "each of X"};
    struct operand x, y = {0};
    size_t y_length = 0;
    enum exit_status status = open_real(session, session->operands[0], &x, &vector.length);
    if (!status)
        status = open_real(session, session->operands[1], &y, &y_length);
    if (!status && y_length != vector.length)
        status = FAIL_WITH(EXIT_USAGE,
                           "the length of %s is %zu, but that of %s is %zu: give vectors of one length",
                           source_name(x.source), vector.length, source_name(y.source), y_length);
    if (!status)
        status = operand_upload(session, &x, &vector, x_buffer);
    if (!status)
        status = vector_create(session, &vector, &job->presets->buffer);
    if (!status)
        status = operand_take(session, &y, &vector, &job->presets->elements);
    array_free(&y.array);
    array_free(&x.array);
    return status;
}

static enum exit_status prepare(const struct session *session, struct job *job)
{
    const struct options *options = &session->options;
    lk_buffer *x = NULL;
    enum exit_status status = upload(session, job, &x);
    if (status)
        return status;
    lk_buffer *y = job->outputs[Y].buffer = job->presets->buffer;
    json_object_update_new(job->result, json_pack("{sI ss}", "length", (json_int_t)lk_buffer_length(y),
                                                  "precision", precision_name(options->precision)));
    lk_arg args[] = {lk_arg_buffer("x", x), lk_arg_buffer("y", y), lk_arg_real("alpha", options->alpha.real),
                     lk_arg_real("beta", 1)};
    return job_plan(session, job, STEP_OF("axpy", args));
}

static enum exit_status finish(const struct session *session, struct job *job,
                               const lk_completion *completion)
{
    (void)completion;
    return vector_report(session, job->outputs[Y].buffer, job->result);
}

const struct job_kind job_saxpy = {
    {"saxpy", "X Y", 2, OPTIONS(OPTION_ALPHA, OPTION_OUTPUT), "y = alpha x + y, with --alpha A"},
    .outputs = {[Y] = {"y", CONTENT_ARRAY}},
    .check = check,
    .check_path = array_check_path,
    .prepare = prepare,
    .finish = finish,
};
