#include "client/lkctl/job.h"

#include <string.h>

const struct job_kind *const job_kinds[] = {&job_spmv, &job_noop, NULL};

const struct job_kind *job_kind_named(const char *name)
{
    const struct job_kind *const *kind = job_kinds;
    while (*kind && strcmp((*kind)->syntax.name, name) != 0)
        kind++;
    return *kind;
}

enum exit_status job_with(struct session *session, bool shared,
                          enum exit_status (*use)(struct session *session, struct job *job))
{
    struct job job = {.shared = shared, .result = json_object()};
    enum exit_status status = session->kind->prepare(session, &job);
    if (!status)
        status = use(session, &job);
    json_decref(job.result);
    array_free(&job.start);
    return status;
}

enum exit_status job_rewind(const struct session *session, const struct job *job)
{
    return vector_write(session, &job->output, &job->start);
}

/* With no word from lkctl between the runs, a step of the job itself has to rewind the output. */
static enum exit_status plan_with_rewind(const struct session *session, struct job *job, lk_step step)
{
    struct vector start = job->output;
    enum exit_status status = vector_create(session, &start);
    if (!status)
        status = vector_write(session, &start, &job->start);
    if (status)
        return status;
    lk_arg args[] = {lk_arg_buffer("x", start.buffer), lk_arg_buffer("y", job->output.buffer)};
    lk_step steps[] = {{"copy", args, 2, .repeat = step.repeat, .span = 2}, step};
    steps[1].repeat = 1;
    return session_check(
        session, lk_plan_create(session->client, session_policy(session), steps, 2, &job->plan), NULL);
}

enum exit_status job_plan(const struct session *session, struct job *job, lk_step step)
{
    if (session->options.given & OPTION(DETACH))
        step.repeat = (uint32_t)session->options.repeat;
    if (step.repeat > 1 && job->start.length > 0)
        return plan_with_rewind(session, job, step);
    return session_check(
        session, lk_plan_create(session->client, session_policy(session), &step, 1, &job->plan), NULL);
}

enum exit_status job_describe(const struct session *session, json_t **description)
{
    json_t *daemon = NULL;
    enum exit_status status = session_query(session, "status", &daemon);
    if (status)
        return status;
    lk_policy policy = session_policy(session);
    json_int_t sms = json_integer_value(json_object_get(partition_in(daemon, policy.partition), "sms"));
    *description = json_pack("{ss sO ss sI}", "kind", session->kind->syntax.name, "backend",
                             json_object_get(daemon, "backend"), "partition", policy.partition, "sms", sms);
    json_decref(daemon);
    return EXIT_DONE;
}
