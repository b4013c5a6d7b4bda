#include "client/lkctl/job.h"

#include <stdlib.h>
#include <string.h>

#include "client/lkctl/answer.h"

const struct job_kind *const job_kinds[] = {
    &job_spmv,      &job_permute, &job_bfs,   &job_poisson, &job_ga,   &job_cg, &job_sort,
    &job_transpose, &job_saxpy,   &job_nbody, &job_kernel,  &job_noop, NULL};

const struct job_kind *job_kind_named(const char *name)
{
    const struct job_kind *const *kind = job_kinds;
    while (*kind && strcmp((*kind)->syntax.name, name) != 0)
        kind++;
    return *kind;
}

enum exit_status job_check_output(const struct session *session)
{
    const char *path = session->options.output;
    struct format_error error;
    if (session->options.outputs.count > 1 && !session->kind->check_files)
        return FAIL_WITH(EXIT_USAGE, "%s writes one file: give -o once", session->kind->syntax.name);
    if (path && session->kind->check_path && !session->kind->check_path(path, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    return EXIT_DONE;
}

enum exit_status job_with(struct session *session, bool shared,
                          enum exit_status (*use)(struct session *session, struct job *job))
{
    struct job job = {.shared = shared, .result = json_object()};
    enum exit_status status = session->kind->prepare(session, &job);
    if (!status)
        status = use(session, &job);
    job_free(&job);
    return status;
}

void job_free(struct job *job)
{
    json_decref(job->result);
    for (size_t i = 0; i < MAX_OUTPUTS; i++)
        free(job->presets[i].elements);
    if (job->state)
        job->free_state(job->state);
}

enum exit_status job_rewind(const struct session *session, const struct job *job)
{
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; !status && i < MAX_OUTPUTS; i++)
        if (job->presets[i].buffer)
            status = preset_rewind(session, &job->presets[i]);
    return status;
}

enum exit_status job_fill_presets(const struct session *session, struct job *job)
{
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; !status && i < MAX_OUTPUTS; i++)
        if (job->presets[i].buffer)
            status = preset_fill(session, &job->presets[i], job->shared || session->options.repeat > 1);
    return status;
}

static enum exit_status plan_steps(const struct session *session, struct job *job, const lk_step *steps,
                                   size_t count)
{
    return session_check(
        session, lk_plan_create(session->client, session_policy(session), steps, count, &job->plan), NULL);
}

/* With no word from lkctl between the runs, steps of the job itself have to rewind. */
static enum exit_status plan_repeats(const struct session *session, struct job *job, lk_step step)
{
    lk_arg args[MAX_OUTPUTS][2];
    lk_step steps[MAX_OUTPUTS + 3] = {lk_step_loop(step.repeat)};
    size_t count = 1;
    for (size_t i = 0; i < MAX_OUTPUTS; i++) {
        struct preset *preset = &job->presets[i];
        if (!preset->buffer)
            continue;
        enum exit_status status = preset_copy(session, preset);
        if (status)
            return status;
        args[i][0] = lk_arg_buffer("x", preset->copy);
        args[i][1] = lk_arg_buffer("y", preset->buffer);
        steps[count++] = STEP_OF("copy", args[i]);
    }
    if (count == 1)
        return plan_steps(session, job, &step, 1);
    step.repeat = 1;
    steps[count++] = step;
    steps[count++] = lk_step_end();
    return plan_steps(session, job, steps, count);
}

enum exit_status job_plan(const struct session *session, struct job *job, lk_step step)
{
    if (session->options.given[OPTION_DETACH])
        step.repeat = (uint32_t)session->options.repeat;
    if (step.repeat > 1)
        return plan_repeats(session, job, step);
    enum exit_status status = plan_steps(session, job, &step, 1);
    return status ? status : job_fill_presets(session, job);
}

enum exit_status job_describe(const struct session *session, json_t **description)
{
    json_t *daemon = NULL;
    enum exit_status status = session_query(session, "status", &daemon);
    if (status)
        return status;
    lk_policy policy = session_policy(session);
    json_int_t sms = integer_of(partition_in(daemon, policy.partition), "sms");
    *description = json_pack("{ss sO ss sI}", "kind", session->kind->syntax.name, "backend",
                             json_object_get(daemon, "backend"), "partition", policy.partition, "sms", sms);
    json_decref(daemon);
    return EXIT_DONE;
}
