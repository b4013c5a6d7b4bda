#include <stdlib.h>

#include "client/lkctl/job.h"
#include "client/lkctl/matrix.h"
#include "client/lkctl/order.h"

enum { B };

static enum exit_status check(const struct session *session)
{
    const struct options *options = &session->options;
    if (!options->order)
        return FAIL_WITH(EXIT_USAGE, "the new number of each row is missing: give --order VECTOR");
    return EXIT_DONE;
}

static enum exit_status make_b(const struct session *session, lk_matrix *a, struct operand *operand,
                               lk_matrix **b)
{
    if (lk_matrix_rows(a) != lk_matrix_cols(a))
        return FAIL_WITH(EXIT_USAGE,
                         "%s has %lld rows and %lld columns: only a square matrix can be permuted",
                         session->operands[0], (long long)lk_matrix_rows(a), (long long)lk_matrix_cols(a));
    int32_t *order = NULL;
    enum exit_status status = order_take(session, operand, (size_t)lk_matrix_rows(a), &order);
    if (!status)
        status = session_check(session, lk_matrix_permute(a, order, b), NULL);
    free(order);
    return status;
}

static enum exit_status make_matrices(const struct session *session, lk_matrix **a, lk_matrix **b)
{
    struct operand order;
    enum exit_status status = operand_open(session, session->options.order, &order);
    if (!status)
        status = matrix_upload(session, session->operands[0], false, a);
    if (!status)
        status = make_b(session, *a, &order, b);
    array_free(&order.array);
    return status;
}

static enum exit_status prepare(const struct session *session, struct job *job)
{
    const char *name = session->options.name ? object_name(session->options.name) : NULL;
    lk_matrix *a = NULL, **b = &job->outputs[B].matrix;
    enum exit_status status = name ? object_check_name(session, name) : EXIT_DONE;
    if (!status)
        status = make_matrices(session, &a, b);
    if (status)
        return status;
    json_object_update_new(job->result, matrix_shape(*b));
    lk_arg args[] = {lk_arg_matrix("a", a), lk_arg_matrix("b", *b)};
    status = job_plan(session, job, STEP_OF("permute", args));
    /* B is whole already and the job writes the same values again, so the name need not wait for it. */
    return status || !name ? status : object_give_name(session, CONTENT_MATRIX, job->outputs[B], name);
}

static enum exit_status finish(const struct session *session, struct job *job,
                               const lk_completion *completion)
{
    (void)completion;
    const char *path = session->options.output;
    return path ? matrix_save(session, job->outputs[B].matrix, path) : EXIT_DONE;
}

#define PERMUTE_OPTIONS OPTIONS(OPTION_ORDER, OPTION_NAME, OPTION_FORMAT, OPTION_OUTPUT)

const struct job_kind job_permute = {
    {"permute", "MATRIX", 1, PERMUTE_OPTIONS, "B[p[i], p[j]] = A[i, j], with p from --order"},
    .outputs = {[B] = {"b", CONTENT_MATRIX}},
    .check = check,
    .check_path = sparse_check_path,
    .prepare = prepare,
    .finish = finish,
};
