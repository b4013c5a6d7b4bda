/* `submit kernel`: any kind whose arguments are buffers and numbers, run from its declaration. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/lkctl/elements.h"
#include "client/lkctl/grid.h"
#include "client/lkctl/kernel/files.h"
#include "client/lkctl/kernel/range.h"
#include "protocol/element.h"

static bool is_output(const struct argument *argument)
{
    return argument->is_written && (argument->text || argument->per_point);
}

/* The kind's own results stand as null until finish() has them. */
static enum exit_status describe(const struct call *call, json_t *result)
{
    json_t *outputs = json_array(), *declared = NULL;
    json_object_set_new(result, "kernel", json_string(call->name));
    size_t i = 0;
    json_array_foreach (json_object_get(call->kind, "results"), i, declared)
        json_object_set_new(result, string_of(declared, "name"), json_null());
    for (const struct argument *each = call->arguments; each < call->arguments + call->count; each++)
        if (is_output(each))
            json_array_append_new(
                outputs, json_pack("{ss ss}", "name", each->name, "element", element_names[each->element]));
    json_object_set_new(result, "outputs", outputs);
    if (json_array_size(outputs) > MAX_OUTPUTS)
        return FAIL_WITH(EXIT_USAGE, "%s writes more than %d buffers", call->name, MAX_OUTPUTS);
    return EXIT_DONE;
}

/* A buffer that is written is always the job's own, so that a loaded one stays as it is. */
static enum exit_status read_loaded(const struct session *session, const struct job *job,
                                    struct argument *argument)
{
    union object object = {0};
    enum exit_status status = object_open_loaded(session, CONTENT_ARRAY, argument->text, &object);
    if (status)
        return status;
    argument->shape = (struct shape){1, .sides = {elements_count(object.buffer, argument->element)}};
    if (argument->is_written || job->shared || lk_buffer_element(object.buffer) != argument->element)
        return elements_download(session, argument->text, object.buffer, argument->element,
                                 &argument->elements);
    argument->loaded = object.buffer;
    return EXIT_DONE;
}

static enum exit_status read_input(const struct session *session, const struct job *job,
                                   struct argument *argument)
{
    const char *source = argument->text;
    if (!argument->is_read || !source || argument->shape.axes)
        return EXIT_DONE;
    enum exit_status status =
        is_loaded(source) ? read_loaded(session, job, argument)
                          : elements_load(source, argument->element, &argument->shape, &argument->elements);
    if (!status && shape_length(&argument->shape) == 0)
        return FAIL_WITH(EXIT_USAGE, "%s=%s has no values", argument->name, source);
    return status;
}

static enum exit_status add_output(struct job *job, struct argument *argument, lk_buffer *buffer)
{
    size_t index = 0;
    while (job->outputs[index].buffer)
        index++;
    job->outputs[index].buffer = buffer;
    json_object_set_new(json_array_get(json_object_get(job->result, "outputs"), index), "shape",
                        grid_shape(&argument->shape));
    if (!argument->is_read)
        return EXIT_DONE;
    void *elements = argument->elements ? argument->elements : calloc(1, lk_buffer_size(buffer));
    job->presets[index] = (struct preset){buffer, .elements = elements};
    argument->elements = NULL;
    return elements ? EXIT_DONE : FAIL_WITH(EXIT_REFUSED, "out of memory");
}

static enum exit_status make_buffer(const struct session *session, struct job *job, struct argument *argument)
{
    struct vector vector = {argument->element, shape_length(&argument->shape), .shared = job->shared};
    lk_buffer *buffer = argument->loaded;
    enum exit_status status = buffer ? EXIT_DONE : vector_create(session, &vector, &buffer);
    if (status)
        return status;
    argument->value = lk_arg_buffer(argument->name, buffer);
    if (argument->is_written)
        return add_output(job, argument, buffer);
    if (!argument->elements)
        return EXIT_DONE;
    return session_check(session, lk_buffer_write(buffer, 0, argument->elements, lk_buffer_size(buffer)),
                         NULL);
}

static enum exit_status plan(const struct session *session, struct job *job, const struct call *call,
                             const struct range *range)
{
    lk_arg args[MAX_ARGUMENTS];
    size_t count = 0;
    for (size_t i = 0; i < call->count; i++)
        if (call->arguments[i].value.name)
            args[count++] = call->arguments[i].value;
    const struct shape *tiling = &session->options.tile;
    int64_t tile[LK_MAX_AXES] = {0};
    json_t *bounds = json_array();
    for (int axis = 0; axis < range->axes; axis++) {
        tile[axis] = (int64_t)tiling->sides[axis];
        json_array_append_new(
            bounds, json_pack("[II]", (json_int_t)range->begin[axis], (json_int_t)range->end[axis]));
    }
    json_object_set_new(job->result, "range", bounds);
    lk_policy policy = lk_with_range(lk_policy_default(), (unsigned)range->axes, range->begin, range->end);
    policy = lk_with_tiling(policy, (unsigned)tiling->axes, tile);
    return job_plan(session, job, (lk_step){call->name, args, count, .policy = &policy});
}

static enum exit_status prepare(const struct session *session, struct job *job)
{
    struct call call;
    struct range range;
    enum exit_status status = call_match(session, &call);
    if (!status)
        status = range_check_options(&session->options, &call);
    if (!status)
        status = describe(&call, job->result);
    if (!status)
        status = kernel_files_check(session, job);
    for (size_t i = 0; !status && i < call.count; i++)
        status = read_input(session, job, &call.arguments[i]);
    if (!status)
        status = range_settle(&session->options, &call, &range);
    for (size_t i = 0; !status && i < call.count; i++)
        if (call.arguments[i].shape.axes)
            status = make_buffer(session, job, &call.arguments[i]);
    if (!status)
        status = plan(session, job, &call, &range);
    call_free(&call);
    return status;
}

static enum exit_status add_extremes(const struct session *session, lk_buffer *buffer, json_t *output)
{
    struct array array;
    double least = NAN, most = NAN;
    enum exit_status status = vector_download(session, buffer, &array);
    for (size_t i = 0; !status && i < array.length; i++) {
        least = fmin(least, array.values[i]);
        most = fmax(most, array.values[i]);
    }
    array_free(&array);
    json_object_set_new(output, "min", report_number(least));
    json_object_set_new(output, "max", report_number(most));
    return status;
}

static enum exit_status finish(const struct session *session, struct job *job,
                               const lk_completion *completion)
{
    const char *key = NULL;
    json_t *value = NULL, *outputs = json_object_get(job->result, "outputs");
    size_t next = 0;
    json_object_foreach (job->result, key, value)
        if (json_is_null(value) && next < LK_MAX_RESULTS)
            json_object_set_new(job->result, key, report_number(completion->results[next++].real));
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; !status && i < MAX_OUTPUTS && job->outputs[i].buffer; i++)
        status = add_extremes(session, job->outputs[i].buffer, json_array_get(outputs, i));
    if (!status)
        job->saving = kernel_files_write(session, job);
    return status;
}

static void print(json_t *summary)
{
    static const char *const keys[] = {"name", "element", "shape", "min", "max", NULL};
    json_t *result = json_object_get(summary, "result"), *outputs = json_object_get(result, "outputs");
    json_t *item = NULL;
    char range[LK_MAX_AXES * 44] = "";
    size_t i = 0;
    json_array_foreach (json_object_get(result, "range"), i, item)
        snprintf(range + strlen(range), sizeof range - strlen(range), "%s%lld:%lld", i ? "," : "",
                 (long long)json_integer_value(json_array_get(item, 0)),
                 (long long)json_integer_value(json_array_get(item, 1)));
    if (*range)
        json_object_set_new(result, "range", json_string(range));
    report_fields(summary);
    json_array_foreach (outputs, i, item) {
        struct shape shape = grid_shape_from(json_object_get(item, "shape"));
        json_object_set_new(item, "shape", json_string(shape_text(&shape).text));
    }
    if (json_array_size(outputs) > 0) {
        putchar('\n');
        report_table(outputs, keys, 0);
    }
}

#define BUFFER(index)         \
    {                         \
#index, CONTENT_ARRAY \
    }

const struct job_kind job_kernel = {
    {"kernel", "NAME ARG...", 1, OPTIONS(OPTION_RANGE, OPTION_TILE, OPTION_OUTPUT),
     "A module's kernel, as in blend x=x.npy y=@y a=0.25"},
    .outputs = {BUFFER(0), BUFFER(1), BUFFER(2), BUFFER(3), BUFFER(4), BUFFER(5), BUFFER(6), BUFFER(7),
                BUFFER(8), BUFFER(9), BUFFER(10), BUFFER(11), BUFFER(12), BUFFER(13), BUFFER(14), BUFFER(15)},
    .check_files = kernel_files_check,
    .prepare = prepare,
    .finish = finish,
    .print = print,
};
