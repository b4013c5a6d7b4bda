/* The methods that run a connection's jobs. */
#include <utlist.h>

#include "daemon/server/handles.h"
#include "daemon/server/methods.h"
#include "daemon/server/running.h"

struct socket_job {
    struct job job; /* its tag is the request's id */
    struct connection *connection;
    const struct declaration *outcome;
    struct socket_job *prev, *next;
};

void socket_jobs_fail(struct connection *connection, const struct cause *why)
{
    for (const struct socket_job *run = connection->socket_jobs; run; run = run->next)
        pack_error(&connection->stream.packer, (uint32_t)run->job.submission.tag, why);
}

static void job_returned(struct errand *errand)
{
    struct socket_job *run = container_of(errand, struct socket_job, job.errand);
    struct connection *connection = run->connection;
    pack_reply(&connection->stream.packer, (uint32_t)run->job.submission.tag);
    pack_completion(&connection->stream.packer, &run->job.completion, run->outcome, 0);
    DL_DELETE(connection->socket_jobs, run);
    connection->socket_job_count--;
    free(run);
    connection_pump(connection);
}

lk_status method_run(struct request *request)
{
    struct connection *connection = request->connection;
    const msgpack_object *given[RUN_FIELDS];
    struct submission submission;
    struct handle *handle = handle_find(request, request_param(request, 0), "plan", A_PLAN);
    if (!handle ||
        decode_run_options(request_param(request, 1), RUN_FIELDS, given, &submission, &request->cause))
        return request->cause.status;
    if (connection->socket_job_count == LK_MAX_JOBS)
        return fail(&request->cause, LK_ERR_FULL, "%d jobs are outstanding: wait for one", LK_MAX_JOBS);
    struct socket_job *run = malloc(sizeof *run);
    if (!run)
        return out_of_memory(&request->cause);

    submission.tag = request->id;
    *run = (struct socket_job){.job = {.plan = &handle->plan, .submission = submission},
                               .connection = connection,
                               .outcome = handle->object->outcome};
    DL_APPEND(connection->socket_jobs, run);
    connection->socket_job_count++;
    session_run(&connection->session, &run->job, job_returned);
    /* Answered in job_returned(), while the connection goes on. */
    return LK_OK;
}

lk_status method_ring(struct request *request)
{
    struct descriptors descriptors = {.count = 2};
    if (session_open_ring(&request->connection->session, &descriptors.fd[0], &descriptors.fd[1],
                          &request->cause))
        return request->cause.status;
    stream_attach(&request->connection->stream, descriptors);
    msgpack_pack_uint64(request_reply(request), sizeof(struct ring));
    return LK_OK;
}
