#include "daemon/scheduler/job.h"

#include <utlist.h>

#include "daemon/scheduler/rings.h"

/* Metrics count a stamp as no older than this on arrival: a stall shows, and another clock spoils nothing. */
enum { OLDEST_STAMP_NS = 1000000000 };

static uint64_t deadline_of(const struct job *job)
{
    return job->submission.deadline_ns ? job->submission.deadline_ns : job->plan->policy.deadline_ns;
}

/* Setting an object up is the daemon's own work. */
static bool is_clients(const struct job *job)
{
    return job->plan->kind != NULL;
}

/* The job may be the server's, or the ring's next, from here on. */
static void complete(struct job *job, lk_status status, const struct report *report)
{
    struct completion *completion = &job->completion;
    uint64_t submitted = job->submission.submitted_ns, deadline = deadline_of(job);
    *completion =
        (struct completion){.tag = job->submission.tag, .total_ns = ns_since(submitted, clock_ns())};
    completion->status = status == LK_OK && deadline && completion->total_ns > deadline ? LK_LATE : status;
    completion->queue_ns =
        report ? ns_since(submitted, job->posted_ns) + report->waited_ns : completion->total_ns;
    if (report) {
        completion->run_ns = report->run_ns;
        memcpy(completion->results, report->results, sizeof completion->results);
    }
    /* Before the client can know, so that what it asks next includes this job. */
    struct dispatcher *dispatcher = job->session->dispatcher;
    if (dispatcher->metered && is_clients(job) && status != LK_ERR_NOT_FOUND)
        meter_count(&dispatcher->gauges->meters[job->plan->queue->partition], (lk_status)completion->status,
                    completion->total_ns - job->unmetered_ns);
    if (job->errand.returned)
        dispatcher_return(dispatcher, &job->errand);
    else
        rings_complete(job);
}

static lk_status admit(struct session *session, struct job *job)
{
    struct dispatcher *dispatcher = session->dispatcher;
    struct queue *queue = job->plan->queue;
    if (dispatcher->scheduler.partitions[queue->partition].terms.serial != queue->serial)
        return LK_ERR_NOT_FOUND;
    if (is_clients(job) && dispatcher->draining)
        return LK_ERR_DISCONNECTED;
    if (is_clients(job) && session->quotas->used[QUOTA_JOBS] >= session->quotas->limit[QUOTA_JOBS])
        return LK_ERR_QUOTA;
    return scheduler_submit(&dispatcher->scheduler, queue, &job->ticket, dispatcher->now);
}

void job_begin(struct session *session, struct job *job)
{
    struct dispatcher *dispatcher = session->dispatcher;
    struct session_plan *plan = job->plan;
    uint64_t deadline = deadline_of(job);
    uint64_t age_ns = ns_since(job->submission.submitted_ns, dispatcher->now);
    job->unmetered_ns = ns_since(OLDEST_STAMP_NS, age_ns);
    job->session = session;
    job->ticket = (struct ticket){.priority = plan->policy.priority,
                                  .traffic = plan->program->traffic,
                                  .due = deadline ? ns_after(job->submission.submitted_ns, deadline) : NEVER,
                                  .forecast = history_forecast(&plan->history),
                                  .holds = plan->program->holds,
                                  .refusable = plan->policy.refuse_late && deadline};
    lk_status status = admit(session, job);
    if (status != LK_OK) {
        if (status == LK_REFUSED)
            history_refused(&plan->history, dispatcher->now);
        complete(job, status, NULL);
        return;
    }
    if (!job->id)
        job->id = ++dispatcher->last_job_id;
    job->expires = NEVER;
    counter_add(&session->quotas->used[QUOTA_JOBS], is_clients(job));
    plan->jobs++;
    DL_APPEND(session->jobs, job);
}

struct job *job_older(const struct job *job)
{
    return job == job->session->jobs ? NULL : job->prev;
}

/* `report` is NULL for a job that was cancelled before it reached a slot. */
static void end(struct job *job, const struct report *report)
{
    struct session *session = job->session;
    struct session_plan *plan = job->plan;
    bool whole = report && !report->cancelled;
    if (whole)
        history_ran(&plan->history, report->run_ns);
    if (session->cursor == job)
        session->cursor = job_older(job);
    DL_DELETE(session->jobs, job);
    counter_add(&session->quotas->used[QUOTA_JOBS], -(int)is_clients(job));

    /* A plan that was never added goes back to the server with its job, so it is not touched after that. */
    bool plan_done = --plan->jobs == 0 && plan->dropped;
    bool session_done = !session->jobs && session->closed;
    complete(job, whole ? report->verdict : job->cut_short, report);
    if (plan_done)
        dispatcher_return(session->dispatcher, &plan->dropping);
    if (session_done)
        dispatcher_return(session->dispatcher, &session->closing);
}

void job_cancel(struct job *job, lk_status ending)
{
    struct dispatcher *dispatcher = job->session->dispatcher;
    if (!job->ticket.cancelled)
        job->cut_short = ending;
    if (scheduler_cancel(&dispatcher->scheduler, &job->ticket, dispatcher->now))
        end(job, NULL);
}

uint64_t job_partition_serial(const struct job *job)
{
    return job->session->dispatcher->scheduler.partitions[job->plan->queue->partition].terms.serial;
}

static struct seat seat_of(const struct job *job)
{
    return (struct seat){job->ticket.queue->slot->index, job->ticket.number};
}

static bool has_started(const struct job *job)
{
    return job->ticket.number && workers_have_started(job->session->dispatcher->backend, seat_of(job));
}

bool job_watch(struct dispatcher *dispatcher, struct queue *queue, uint64_t *wake)
{
    struct job *job = container_of(queue->tickets, struct job, ticket);
    struct report report;
    struct seat seat = seat_of(job);
    if (workers_take_report(dispatcher->backend, seat, &report)) {
        atomic_store_explicit(&dispatcher->gauges->seated[seat.slot][seat.number % SLOT_DEPTH], 0,
                              memory_order_relaxed);
        scheduler_finish(&dispatcher->scheduler, queue, dispatcher->now);
        end(job, &report);
        return true;
    }
    if (!job->plan->policy.time_limit_ns || job->ticket.cancelled)
        return false;
    if (job->expires == NEVER && has_started(job))
        job->expires = ns_after(dispatcher->now, job->plan->policy.time_limit_ns);
    *wake = ns_least(*wake, job->expires);
    if (dispatcher->now < job->expires)
        return false;
    job_cancel(job, LK_TIMED_OUT);
    return true;
}

struct job_view job_outline(const struct job *job)
{
    const struct policy *policy = &job->plan->policy;
    struct job_view view = {.id = job->id,
                            .submitted_ns = job->submission.submitted_ns,
                            .deadline_ns = deadline_of(job),
                            .partition = policy->partition,
                            .serial = policy->serial,
                            .priority = policy->priority,
                            .client = job->session->client,
                            .detached = job->session->detached};
    memccpy(view.kind, job->plan->kind, 0, LK_MAX_NAME);
    return view;
}

struct job_view job_view(const struct job *job)
{
    struct job_view view = job_outline(job);
    view.state = has_started(job) ? "running" : "queued";
    return view;
}
