/* `submit nbody`. */
#include "client/lkctl/answer.h"
#include "client/lkctl/bodies.h"
#include "client/lkctl/convert.h"
#include "client/lkctl/job.h"

enum { BODIES };

/* The host takes about a tenth of a second for the pairs of so many, and four times that for twice as many.
 */
enum { MOST_BODIES_FOR_ENERGY = 8192 };

static enum exit_status check(const struct session *session)
{
    const struct options *options = &session->options;
    if (!options->given[OPTION_STEPS] || !options->given[OPTION_DT])
        return FAIL_WITH(EXIT_USAGE, "nbody needs the number of steps and the time of each: give %s",
                         options->given[OPTION_STEPS] ? "--dt T"
                         : options->given[OPTION_DT]  ? "--steps N"
                                                      : "--steps N --dt T");
    static const char *const names[] = {"--dt", "--softening", "--gravity"};
    double values[] = {options->dt, options->softening, options->gravity};
    for (size_t i = 0; options->precision == LK_F32 && i < sizeof values / sizeof *values; i++)
        if (convert_check_single(&(struct array){1, &values[i], false}, names[i]))
            return EXIT_USAGE;
    return EXIT_DONE;
}

static void add_energy(json_t *result, const char *key, const struct array *bodies)
{
    if (bodies->length / LK_BODY_LENGTH <= MOST_BODIES_FOR_ENERGY)
        json_object_set_new(
            result, key,
            report_number(bodies_energy(bodies, real_of(result, "gravity"), real_of(result, "softening"))));
}

static void describe(const struct options *options, const struct grid *bodies, json_t *result)
{
    json_object_update_new(result,
                           json_pack("{sI ss sb sI sf so sf sf}", "bodies",
                                     (json_int_t)(bodies->array.length / LK_BODY_LENGTH), "precision",
                                     precision_name(options->precision), "header", bodies->header != NULL,
                                     "steps", (json_int_t)options->steps, "dt", options->dt, "time",
                                     report_number((double)options->steps * options->dt), "softening",
                                     options->softening, "gravity", options->gravity));
    add_energy(result, "energy_before", &bodies->array);
}

/* The bodies are always the job's own, so that loaded ones stay as they are. */
static enum exit_status upload(const struct session *session, struct job *job)
{
    const char *source = session->operands[0];
    struct grid bodies;
    enum exit_status status = bodies_read(session, source, &bodies);
    struct vector vector = {session->options.precision, bodies.array.length, .shared = job->shared};
    if (!status) {
        describe(&session->options, &bodies, job->result);
        status = convert_to_elements(&bodies.array, vector.element, source, &job->presets->elements);
    }
    array_free(&bodies.array);
    return status ? status : vector_create(session, &vector, &job->presets->buffer);
}

static enum exit_status prepare(const struct session *session, struct job *job)
{
    const struct options *options = &session->options;
    enum exit_status status = upload(session, job);
    if (status)
        return status;
    job->outputs[BODIES].buffer = job->presets->buffer;
    lk_arg args[] = {lk_arg_buffer("bodies", job->presets->buffer), lk_arg_integer("steps", options->steps),
                     lk_arg_real("dt", options->dt), lk_arg_real("softening", options->softening),
                     lk_arg_real("gravity", options->gravity)};
    return job_plan(session, job, STEP_OF("nbody", args));
}

static enum exit_status conclude(const char *path, struct job *job, struct array values)
{
    size_t bad = bodies_find_not_finite(&values);
    if (bad < values.length) {
        snprintf(job->breakdown.text, sizeof job->breakdown.text,
                 "nbody broke down, and row %zu is no longer finite: bodies met or a value overflowed, so %s",
                 bad / LK_BODY_LENGTH + 1,
                 real_of(job->result, "softening") > 0 ? "raise --softening, or scale the units"
                                                       : "give --softening a length above 0");
        return EXIT_DONE;
    }
    add_energy(job->result, "energy_after", &values);
    struct grid bodies = {values,
                          {2, .sides = {values.length / LK_BODY_LENGTH, LK_BODY_LENGTH}},
                          .header =
                              json_is_true(json_object_get(job->result, "header")) ? body_columns : NULL};
    struct format_error error;
    if (path && !grid_save(path, &bodies, lk_buffer_element(job->outputs[BODIES].buffer), &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    return EXIT_DONE;
}

static enum exit_status finish(const struct session *session, struct job *job,
                               const lk_completion *completion)
{
    (void)completion;
    struct array values;
    enum exit_status status = vector_download(session, job->outputs[BODIES].buffer, &values);
    if (!status)
        status = conclude(session->options.output, job, values);
    array_free(&values);
    return status;
}

const struct job_kind job_nbody = {
    {"nbody", "BODIES", 1, OPTIONS(OPTION_STEPS, OPTION_DT, OPTION_SOFTENING, OPTION_GRAVITY, OPTION_OUTPUT),
     "Move bodies under gravity, by --steps N of --dt T"},
    .outputs = {[BODIES] = {"bodies", CONTENT_ARRAY}},
    .check = check,
    .check_path = array_check_path,
    .prepare = prepare,
    .finish = finish,
};
