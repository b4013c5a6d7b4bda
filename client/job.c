/* Submitting jobs and collecting them, through the ring or the socket. */
#include <inttypes.h>
#include <string.h>
#include <utlist.h>

#include "client/client.h"
#include "protocol/clock.h"

/* How often a spinning wait asks the socket whether the daemon still lives. */
enum { CHECK_NS = 10000000 };

/* A job's number is a count of jobs over its berth's index, so none is used twice. */
static struct berth *berth_of(lk_client *client, lk_job job)
{
    struct berth *berth = &client->berths[job % LK_MAX_JOBS];
    return job && berth->job == job ? berth : NULL;
}

static lk_status finish(lk_client *client, struct berth *berth, const struct completion *completion)
{
    if (!berth || !berth->job || berth->finished)
        return fail(&client->cause, LK_ERR_PROTOCOL, "the daemon completed a job that was not outstanding");
    berth->completion = *completion;
    berth->finished = true;
    DL_APPEND(client->finished, berth);
    return LK_OK;
}

lk_status job_answered(lk_client *client, const struct message *reply)
{
    struct completion completion = completion_from_reply(reply->result);
    struct cause why = {LK_OK, ""};
    if (reply->error->type == MSGPACK_OBJECT_ARRAY)
        completion.status = cause_from_message(&reply->error->via.array, &why);
    /* That ends the connection, and so every job, in the daemon's own words. */
    if (why.status == LK_ERR_FAULT)
        return fail(&client->cause, why.status, "%s", why.text);
    return finish(client, &client->berths[reply->id], &completion);
}

void pack_inputs(msgpack_packer *packer, const lk_plan *plan)
{
    pack_array_field(packer, "inputs", LK_MAX_INPUTS);
    for (unsigned i = 0; i < LK_MAX_INPUTS; i++)
        msgpack_pack_double(packer, plan->inputs[i]);
}

static lk_status submit_to_socket(lk_client *client, const lk_plan *plan, lk_job job)
{
    msgpack_packer *packer = &client->stream.packer;
    pack_request(packer, job % LK_MAX_JOBS, "run", 2);
    msgpack_pack_uint64(packer, plan->held.handle);
    msgpack_pack_map(packer, 1);
    pack_inputs(packer, plan);
    return client_send(client);
}

lk_status lk_submit(lk_plan *plan, lk_job *job)
{
    lk_client *client = plan->held.client;
    if (client->lost.status != LK_OK)
        return client_lose(client);
    if (client->jobs == LK_MAX_JOBS)
        return fail(&client->cause, LK_ERR_FULL, "%d jobs are outstanding: collect one first", LK_MAX_JOBS);
    struct berth *berth = client->spare;
    if (berth)
        client->spare = berth->next;
    else
        berth = &client->berths[client->berths_used++];
    berth->job = ++client->jobs_ever * LK_MAX_JOBS + (lk_job)(berth - client->berths);
    berth->finished = false;
    berth->spin_ns = client->last_spin_ns = plan->spin_ns;
    client->jobs++;
    if (job)
        *job = berth->job;
    if (!client->ring)
        return submit_to_socket(client, plan, berth->job);

    struct submission submission = {.plan = plan->held.handle, .tag = berth->job, .submitted_ns = clock_ns()};
    memcpy(submission.inputs, plan->inputs, sizeof submission.inputs);
    ring_put(client->ring->submissions, &client->submitted, &submission);
    ring_wake(&client->ring->daemon_sleeps, client->bell);
    return LK_OK;
}

/* The berth that a wait for `wanted`, or with NULL for any, can collect now. */
static struct berth *collectable(const lk_client *client, struct berth *wanted)
{
    if (!wanted)
        return client->finished;
    return wanted->finished ? wanted : NULL;
}

/* Takes in completions until one is collectable or there are no more. It may lose the connection. */
static void take_completions(lk_client *client, struct berth *wanted)
{
    if (!client->ring && !collectable(client, wanted))
        client_drain(client);
    while (client->ring && !collectable(client, wanted)) {
        struct completion completion;
        lk_status status = ring_take(client->ring->completions, &client->completed, &completion);
        if (status == LK_PENDING)
            return;
        if (status != LK_OK)
            cause_set(&client->cause, status, "a completion in the ring is out of sequence");
        if (status != LK_OK || finish(client, berth_of(client, completion.tag), &completion) != LK_OK) {
            client_lose(client);
            return;
        }
    }
}

static bool ring_is_quiet(const lk_client *client)
{
    return !client->ring || ring_peek(client->ring->completions, client->completed) == LK_PENDING;
}

/* Has the daemon ring the bell with its next completion. False if there is already something to look at. */
static bool ask_for_bell(lk_client *client)
{
    if (!client->ring)
        return true;
    if (!ring_hush(client->bell)) {
        /* The socket may say why the daemon has closed the bell. */
        if (client_drain(client) == LK_OK)
            cause_set(&client->cause, LK_ERR_DISCONNECTED, "lost the daemon: the connection was closed");
        client_lose(client);
        return false;
    }
    ring_doze(&client->ring->client_sleeps);
    return ring_is_quiet(client);
}

/* The ring itself cannot show that the daemon has gone. */
static bool daemon_lives(lk_client *client, uint64_t now)
{
    if (!client->ring || now < client->next_check)
        return true;
    client->next_check = now + CHECK_NS;
    return client_drain(client) == LK_OK;
}

static lk_status await(lk_client *client, struct berth *wanted, uint64_t timeout_ns)
{
    uint64_t spin_ns = wanted ? wanted->spin_ns : client->last_spin_ns;
    for (uint64_t began = clock_ns(), now = began;; now = clock_ns()) {
        /* What was completed before the daemon went still counts. */
        take_completions(client, wanted);
        if (collectable(client, wanted))
            return LK_OK;
        if (client->lost.status != LK_OK)
            return client_lose(client);

        uint64_t waited = now - began;
        if (waited >= timeout_ns) {
            if (client->has_event_loop ? ask_for_bell(client) : daemon_lives(client, now))
                return fail(&client->cause, LK_PENDING, "the job has not finished");
        } else if (waited < spin_ns) {
            spin_turn(waited, client->patience_ns);
            if (waited >= CHECK_NS)
                daemon_lives(client, now);
        } else if (ask_for_bell(client)) {
            client_sleep(client, client->bell, ns_after(began, timeout_ns));
            if (client->ring && ring_is_quiet(client))
                client_drain(client);
        }
    }
}

static lk_status collect(lk_client *client, struct berth *berth, lk_completion *completion)
{
    lk_status status = completion_hand_over(client, &berth->completion, berth->job, completion);
    DL_DELETE(client->finished, berth);
    berth->job = 0;
    LL_PREPEND(client->spare, berth);
    client->jobs--;
    return status;
}

static lk_status not_outstanding(lk_client *client, lk_job job)
{
    return fail(&client->cause, LK_ERR_HANDLE, "job %" PRIu64 " is not outstanding", job);
}

lk_status lk_wait(lk_client *client, lk_job job, double timeout_us, lk_completion *completion)
{
    struct berth *wanted = berth_of(client, job);
    uint64_t timeout_ns = ns_from_us(timeout_us);
    if (job != LK_ANY_JOB && !wanted)
        return not_outstanding(client, job);
    if (!client->jobs && timeout_ns == NEVER)
        return fail(&client->cause, LK_ERR_HANDLE, "no job is outstanding, so the wait would never end");
    lk_status status = await(client, wanted, timeout_ns);
    return status != LK_OK ? status : collect(client, collectable(client, wanted), completion);
}

lk_status lk_poll(lk_client *client, lk_job job, lk_completion *completion)
{
    return lk_wait(client, job, 0, completion);
}

lk_status lk_run(lk_plan *plan, lk_completion *completion)
{
    lk_job job = 0;
    lk_status status = lk_submit(plan, &job);
    return status != LK_OK ? status : lk_wait(plan->held.client, job, LK_FOREVER, completion);
}

lk_status lk_run_for(lk_plan *plan, double timeout_us, lk_completion *completion)
{
    *completion = (lk_completion){0};
    lk_status status = lk_submit(plan, &completion->job);
    if (status == LK_OK)
        status = lk_wait(plan->held.client, completion->job, timeout_us, completion);
    return completion->status = status;
}

lk_status lk_cancel(lk_client *client, lk_job job)
{
    if (job != LK_ANY_JOB && !berth_of(client, job))
        return not_outstanding(client, job);
    msgpack_packer *packer = call_begin(client, "cancel", 1);
    msgpack_pack_map(packer, 1);
    if (job == LK_ANY_JOB)
        pack_boolean_field(packer, "all", true);
    else
        pack_integer_field(packer, "tag", (int64_t)(client->ring ? job : job % LK_MAX_JOBS));
    return call_end(client, NULL);
}

int lk_descriptor(lk_client *client)
{
    client->has_event_loop = true;
    return client->ring ? client->bell : client->stream.fd;
}
