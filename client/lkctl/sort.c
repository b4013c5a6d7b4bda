/* `submit sort`. It never sorts in place, so a loaded input serves as it is, and a repeat needs no rewinding.
 */
#include "client/formats/integers.h"
#include "client/formats/output.h"
#include "client/lkctl/elements.h"
#include "client/lkctl/job.h"
#include "client/lkctl/typed.h"
#include "protocol/element.h"

/* The first three can each go to a file. KEYS is kept for finding the positions afterwards. */
enum { SORTED_KEYS, SORTED_VALUES, POSITIONS, KEYS, FILE_COUNT = KEYS };

#define VALUES_PREFIX "values_"

static const char *path_of(const struct options *options, int file)
{
    return file == SORTED_KEYS ? options->output
           : file == POSITIONS ? options->positions
                               : options->sorted_values;
}

static enum exit_status check_paths(const struct options *options, bool has_values)
{
    if (options->sorted_values && !has_values)
        return FAIL_WITH(EXIT_USAGE,
                         "--sorted-values has nothing to write: submit the sort with --values VECTOR");
    for (int file = 0; file < FILE_COUNT; file++) {
        const char *path = path_of(options, file);
        struct format_error error;
        if (path && !array_check_path(path, &error))
            return FAIL_WITH(EXIT_USAGE, "%s", error.text);
        for (int other = 0; path && other < file; other++)
            if (path_of(options, other) && output_is_same(path_of(options, other), path))
                return FAIL_WITH(EXIT_USAGE, "%s would get two outputs: give each a file of its own", path);
    }
    return EXIT_DONE;
}

static enum exit_status check(const struct session *session)
{
    return check_paths(&session->options, session->options.values);
}

static enum exit_status check_wait(const struct session *session, const struct job *job)
{
    return check_paths(&session->options, job->outputs[SORTED_VALUES].buffer);
}

static enum exit_status read_vector(const struct session *session, const char *source, lk_element element,
                                    struct typed *typed)
{
    return typed_open(session, source, (struct grid_request){element, .vector = true, .may_be_empty = true},
                      typed);
}

static enum exit_status read_keys(const struct session *session, struct typed *keys)
{
    enum exit_status status = read_vector(session, session->operands[0], session->options.type, keys);
    if (!status && element_is_complex(keys->element))
        return FAIL_WITH(EXIT_USAGE, "%s: the keys are complex, and so have no order: give real ones",
                         source_name(keys->source));
    if (keys->element == LK_U8) {
        keys->element = LK_U32;
        if (!*keys->grid.dtype.text)
            keys->grid.dtype = (struct dtype){"u1"};
    }
    return status;
}

static enum exit_status read_values(const struct session *session, size_t count, struct typed *values)
{
    enum exit_status status = read_vector(session, session->options.values, LK_BYTES, values);
    if (!status && values->grid.shape.sides[0] != count)
        return FAIL_WITH(EXIT_USAGE, "%s: the length is %zu but must be %zu, a value for each key",
                         source_name(values->source), values->grid.shape.sides[0], count);
    return status;
}

/* Makes the buffer that goes into the job, and one like it that comes out. */
static enum exit_status upload(const struct session *session, bool shared, struct typed *typed,
                               lk_buffer **in, lk_buffer **out)
{
    struct vector like = {typed->element, typed->grid.shape.sides[0], .shared = shared};
    enum exit_status status = typed_upload(session, typed, shared, in);
    return status ? status : vector_create(session, &like, out);
}

static enum exit_status make_positions(const struct session *session, struct job *job)
{
    struct vector positions = {LK_I64, .length = lk_buffer_length(job->outputs[KEYS].buffer)};
    return vector_create(session, &positions, &job->outputs[POSITIONS].buffer);
}

enum { ARGUMENT_COUNT = 5 };

/* It moves the values, or without them finds the positions if there is a buffer for those. */
static lk_step step_of(const struct job *job, lk_buffer *values, lk_arg args[ARGUMENT_COUNT])
{
    args[0] = lk_arg_buffer("keys", job->outputs[KEYS].buffer);
    args[1] = lk_arg_buffer("values", values);
    args[2] = lk_arg_buffer("sorted_keys", job->outputs[SORTED_KEYS].buffer);
    args[3] = lk_arg_buffer("sorted_values", job->outputs[values ? SORTED_VALUES : POSITIONS].buffer);
    args[4] =
        lk_arg_text("descending", no_yes_names[json_is_true(json_object_get(job->result, "descending"))]);
    return (lk_step){"sort", args, .arg_count = ARGUMENT_COUNT};
}

static enum exit_status plan(const struct session *session, struct job *job, struct typed *keys,
                             struct typed *values)
{
    json_object_set_new(job->result, "count", json_integer((json_int_t)keys->grid.shape.sides[0]));
    typed_describe(keys, "", job->result);
    if (values->source)
        typed_describe(values, VALUES_PREFIX, job->result);
    json_object_set_new(job->result, "descending", json_boolean(session->options.given[OPTION_DESCENDING]));
    lk_buffer *moved = NULL;
    enum exit_status status =
        upload(session, job->shared, keys, &job->outputs[KEYS].buffer, &job->outputs[SORTED_KEYS].buffer);
    if (!status && values->source)
        status = upload(session, job->shared, values, &moved, &job->outputs[SORTED_VALUES].buffer);
    else if (!status && session->options.positions)
        status = make_positions(session, job);
    lk_arg args[ARGUMENT_COUNT];
    return status ? status : job_plan(session, job, step_of(job, moved, args));
}

static enum exit_status prepare(const struct session *session, struct job *job)
{
    struct typed keys, values = {0};
    enum exit_status status = read_keys(session, &keys);
    if (!status && session->options.values)
        status = read_values(session, keys.grid.shape.sides[0], &values);
    if (!status)
        status = plan(session, job, &keys, &values);
    array_free(&values.grid.array);
    array_free(&keys.grid.array);
    return status;
}

/* Jansson's integers are signed, so a key from 2^63 up is given as text. */
static enum exit_status add_key(const struct session *session, struct job *job, const char *name,
                                size_t index)
{
    lk_buffer *buffer = job->outputs[SORTED_KEYS].buffer;
    lk_element element = lk_buffer_element(buffer);
    const struct integer_type *type = integer_type_of(element);
    union {
        float f32;
        double f64;
    } key = {0};
    lk_status outcome = lk_buffer_read(buffer, index * element_size(element), &key, element_size(element));
    long double whole = type ? word_value(word_from_element(&key, type), type) : 0;
    json_object_set_new(job->result, name,
                        !type               ? report_number(element == LK_F32 ? key.f32 : key.f64)
                        : whole > INT64_MAX ? json_sprintf("%.0Lf", whole)
                                            : json_integer((json_int_t)whole));
    return session_check(session, outcome, NULL);
}

static enum exit_status save(const struct session *session, struct job *job, int file)
{
    const char *path = path_of(&session->options, file);
    lk_buffer *buffer = job->outputs[file].buffer;
    if (!path)
        return EXIT_DONE;
    if (file == POSITIONS)
        return elements_save(session, buffer, NULL, path);
    return typed_save(session, buffer, (struct shape){1, .sides = {lk_buffer_length(buffer)}},
                      file == SORTED_VALUES ? VALUES_PREFIX : "", job->result, path);
}

/* For a job that moved values instead, or was detached before anyone asked. */
static enum exit_status find_positions(const struct session *session, struct job *job)
{
    lk_arg args[ARGUMENT_COUNT];
    enum exit_status status = make_positions(session, job);
    return status ? status : session_run_errand(session, step_of(job, NULL, args));
}

static enum exit_status finish(const struct session *session, struct job *job,
                               const lk_completion *completion)
{
    (void)completion;
    size_t count = lk_buffer_length(job->outputs[SORTED_KEYS].buffer);
    enum exit_status status = count ? add_key(session, job, "first", 0) : EXIT_DONE;
    if (!status && count)
        status = add_key(session, job, "last", count - 1);
    if (!status && session->options.positions && !job->outputs[POSITIONS].buffer)
        status = find_positions(session, job);
    for (int file = 0; !status && file < FILE_COUNT; file++)
        status = save(session, job, file);
    return status;
}

#define SORT_OPTIONS                                                                               \
    OPTIONS(OPTION_DESCENDING, OPTION_TYPE, OPTION_VALUES, OPTION_SORTED_VALUES, OPTION_POSITIONS, \
            OPTION_OUTPUT)

const struct job_kind job_sort = {
    {"sort", "KEYS", 1, SORT_OPTIONS, "A stable sort, perhaps with a value for each key"},
    .outputs = {[SORTED_KEYS] = {"sorted_keys", CONTENT_ARRAY},
                [SORTED_VALUES] = {"sorted_values", CONTENT_ARRAY},
                [POSITIONS] = {"positions", CONTENT_ARRAY},
                [KEYS] = {"keys", CONTENT_ARRAY}},
    .check = check,
    .check_wait = check_wait,
    .check_path = array_check_path,
    .prepare = prepare,
    .finish = finish,
};
