#include "client/lkctl/job.h"

#include <stdlib.h>
#include <string.h>

#include "client/lkctl/answer.h"

const struct job_kind *const job_kinds[] = {&job_spmv, &job_permute, &job_bfs, &job_poisson,
                                            &job_ga,   &job_noop,    NULL};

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
    if (path && !session->kind->check_path(path, &error))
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
    free(job->start.elements);
    if (job->state)
        job->free_state(job->state);
}

static enum exit_status write_start(const struct session *session, const struct job *job, lk_buffer *buffer)
{
    return session_check(session, lk_buffer_write(buffer, 0, job->start.elements, lk_buffer_size(buffer)),
                         NULL);
}

enum exit_status job_copy_start(const struct session *session, struct job *job)
{
    if (job->start.copy)
        return EXIT_DONE;
    struct vector vector = {lk_buffer_element(job->start.buffer),
                            .length = lk_buffer_length(job->start.buffer)};
    enum exit_status status = vector_create(session, &vector, &job->start.copy);
    return status ? status : write_start(session, job, job->start.copy);
}

enum exit_status job_rewind(const struct session *session, const struct job *job)
{
    if (job->start.rewind)
        return session_check(session, lk_run(job->start.rewind, NULL), NULL);
    return job->start.buffer ? write_start(session, job, job->start.buffer) : EXIT_DONE;
}

/* With no word from lkctl between the runs, a step of the job itself has to rewind. */
static enum exit_status plan_with_rewind(const struct session *session, struct job *job, lk_step step)
{
    enum exit_status status = job_copy_start(session, job);
    if (status)
        return status;
    lk_arg args[] = {lk_arg_buffer("x", job->start.copy), lk_arg_buffer("y", job->start.buffer)};
    lk_step steps[] = {lk_step_loop(step.repeat), {"copy", args, .arg_count = 2}, step, lk_step_end()};
    steps[2].repeat = 1;
    return session_check(
        session, lk_plan_create(session->client, session_policy(session), steps, 4, &job->plan), NULL);
}

/* A copy within the device takes a small part of the time of another upload. */
static enum exit_status fill_start(const struct session *session, struct job *job)
{
    enum exit_status status = write_start(session, job, job->start.buffer);
    bool runs_again = job->shared || session->options.repeat > 1;
    if (status || !runs_again || lk_buffer_data(job->start.buffer))
        return status;
    status = job_copy_start(session, job);
    if (status)
        return status;
    lk_status outcome = lk_plan_copy(session->client, session_errand_policy(session), job->start.copy,
                                     job->start.buffer, &job->start.rewind);
    return session_check(session, outcome, NULL);
}

enum exit_status job_plan(const struct session *session, struct job *job, lk_step step)
{
    if (session->options.given[OPTION_DETACH])
        step.repeat = (uint32_t)session->options.repeat;
    if (step.repeat > 1 && job->start.buffer)
        return plan_with_rewind(session, job, step);
    enum exit_status status = session_check(
        session, lk_plan_create(session->client, session_policy(session), &step, 1, &job->plan), NULL);
    return status || !job->start.buffer ? status : fill_start(session, job);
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
