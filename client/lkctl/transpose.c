/* `submit transpose`. */
#include "client/lkctl/grid.h"
#include "client/lkctl/job.h"
#include "client/lkctl/typed.h"

enum { Y };

static enum exit_status read_x(const struct session *session, struct typed *x)
{
    const char *source = session->operands[0];
    enum exit_status status =
        typed_open(session, source, (struct grid_request){.element = session->options.type}, x);
    if (!status)
        status = grid_settle_shape(&session->options, source, &x->grid);
    if (!status && x->grid.shape.axes > 2)
        return FAIL_WITH(EXIT_USAGE,
                         "%s: the shape is %s, but transpose takes two axes, not %d: give one slice",
                         source_name(source), shape_text(&x->grid.shape).text, x->grid.shape.axes);
    return status;
}

static enum exit_status plan(const struct session *session, struct job *job, struct typed *x)
{
    size_t rows = x->grid.shape.sides[0], cols = shape_columns(&x->grid.shape);
    struct vector y = {x->element, rows * cols, .shared = job->shared};
    lk_buffer *buffer = NULL;
    enum exit_status status = typed_upload(session, x, job->shared, &buffer);
    if (!status)
        status = vector_create(session, &y, &job->outputs[Y].buffer);
    if (status)
        return status;
    json_object_update_new(job->result,
                           json_pack("{sI sI}", "rows", (json_int_t)cols, "cols", (json_int_t)rows));
    typed_describe(x, "", job->result);
    lk_arg args[] = {lk_arg_buffer("x", buffer), lk_arg_buffer("y", job->outputs[Y].buffer),
                     lk_arg_integer("rows", (int64_t)rows), lk_arg_integer("cols", (int64_t)cols)};
    return job_plan(session, job, STEP_OF("transpose", args));
}

static enum exit_status prepare(const struct session *session, struct job *job)
{
    struct typed x;
    enum exit_status status = read_x(session, &x);
    if (!status)
        status = plan(session, job, &x);
    array_free(&x.grid.array);
    return status;
}

static enum exit_status finish(const struct session *session, struct job *job,
                               const lk_completion *completion)
{
    (void)completion;
    const char *path = session->options.output;
    struct shape shape = {
        2, .sides = {(size_t)integer_of(job->result, "rows"), (size_t)integer_of(job->result, "cols")}};
    return path ? typed_save(session, job->outputs[Y].buffer, shape, "", job->result, path) : EXIT_DONE;
}

const struct job_kind job_transpose = {
    {"transpose", "ARRAY", 1, OPTIONS(OPTION_SHAPE, OPTION_TYPE, OPTION_OUTPUT),
     "Swap an array's rows and columns"},
    .outputs = {[Y] = {"y", CONTENT_ARRAY}},
    .check_path = array_check_path,
    .prepare = prepare,
    .finish = finish,
};
