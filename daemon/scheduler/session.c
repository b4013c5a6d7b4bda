#include "daemon/scheduler/session.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <unistd.h>
#include <utlist.h>

#include "daemon/objects/memory.h"
#include "daemon/via_client.h"

/* Submissions taken from one ring before the others have their turn. */
enum { POLL_BATCH = 4 };

static void count(_Atomic uint64_t *counter)
{
    atomic_store_explicit(counter, atomic_load_explicit(counter, memory_order_relaxed) + 1,
                          memory_order_release);
}

static void job_begin(struct session *session, struct job *job)
{
    struct dispatcher *dispatcher = session->dispatcher;
    job->session = session;
    unsigned queue = job->plan->sets_up ? session->queue_count - 1 : job->plan->partition;
    scheduler_submit(&dispatcher->scheduler, &session->queues[queue], &job->ticket, dispatcher->now);
    job->plan->jobs++;
    session->jobs++;
    count(&dispatcher->counts[job->plan->partition].submitted);
}

static void complete_in_ring(struct session *session, const struct completion *completion)
{
    via_client_release(RING_TO_SOCKET);
    ring_put(session->ring->completions, &session->completed, completion);
    ring_wake(&session->ring->client_sleeps, session->bell);
}

static uint64_t since(uint64_t then, uint64_t now)
{
    return now > then ? now - then : 0;
}

static void fill_completion(struct job *job, const struct report *report, uint64_t now)
{
    struct completion *completion = &job->completion;
    uint64_t submitted = job->submission.submitted_ns;
    *completion = (struct completion){.tag = job->submission.tag, .total_ns = since(submitted, now)};
    if (!report || report->cancelled) {
        completion->status = LK_CANCELLED;
        return;
    }
    uint64_t deadline = job->submission.deadline_ns ? job->submission.deadline_ns : job->plan->deadline_ns;
    completion->status = deadline && completion->total_ns > deadline ? LK_LATE : LK_OK;
    completion->queue_ns = since(submitted, job->posted_ns) + report->waited_ns;
    completion->run_ns = report->run_ns;
    memcpy(completion->results, report->results, sizeof completion->results);
}

void job_end(struct job *job, const struct report *report)
{
    struct session *session = job->session;
    struct session_plan *plan = job->plan;
    struct dispatcher *dispatcher = session->dispatcher;
    fill_completion(job, report, clock_ns());
    count(&dispatcher->counts[plan->partition].ended);
    /* A set-up job's plan goes back to the server with the job, so it is not touched after that. */
    bool plan_done = --plan->jobs == 0 && plan->dropped;
    bool session_done = --session->jobs == 0 && session->closed;
    if (job->errand.returned) {
        dispatcher_return(dispatcher, &job->errand);
    } else {
        complete_in_ring(session, &job->completion);
        LL_PREPEND(session->spare, &job->ticket);
    }
    if (plan_done)
        dispatcher_return(dispatcher, &plan->dropping);
    if (session_done)
        dispatcher_return(dispatcher, &session->closing);
}

/* ---- The ring ---- */

static void update_polled(struct session *session)
{
    bool wanted = session->ring && !session->broken && !session->cancelled;
    if (wanted == session->polled)
        return;
    session->polled = wanted;
    if (wanted) {
        DL_APPEND(session->dispatcher->polled, session);
    } else {
        DL_DELETE(session->dispatcher->polled, session);
        epoll_ctl(session->dispatcher->epoll, EPOLL_CTL_DEL, session->bell, NULL);
    }
}

/* A client that submits more than the ring holds waits until some of its jobs have ended. */
static struct job *spare_job(struct session *session)
{
    if (!session->spare && session->ring_jobs_used < RING_ENTRIES)
        session->spare = &session->ring_jobs[session->ring_jobs_used++].ticket;
    return session->spare ? container_of(session->spare, struct job, ticket) : NULL;
}

static struct session_plan *find_plan(struct session *session, uint64_t id)
{
    struct session_plan *plan = NULL;
    HASH_FIND(hh, session->plans, &id, sizeof id, plan);
    return plan;
}

static bool take_submission(struct session *session)
{
    struct job *job = session->polled ? spare_job(session) : NULL;
    lk_status status =
        job ? ring_take(session->ring->submissions, &session->taken, &job->submission) : LK_PENDING;
    if (status == LK_ERR_PROTOCOL) {
        session->broken = true;
        update_polled(session);
        dispatcher_return(session->dispatcher, &session->breaking);
    }
    if (status != LK_OK)
        return false;

    via_client_acquire(SOCKET_TO_RING);
    job->plan = find_plan(session, job->submission.plan);
    if (job->plan && !job->submission.flags) {
        session->spare = job->ticket.next;
        job_begin(session, job);
    } else {
        complete_in_ring(session,
                         &(struct completion){.tag = job->submission.tag,
                                              .status = job->plan ? LK_ERR_ARGUMENT : LK_ERR_HANDLE});
    }
    return true;
}

static bool take_submissions(struct session *session, unsigned most)
{
    unsigned taken = 0;
    while (taken < most && take_submission(session))
        taken++;
    return taken > 0;
}

bool session_poll(struct session *session)
{
    return take_submissions(session, POLL_BATCH);
}

bool session_doze(struct session *session)
{
    ring_doze(&session->ring->daemon_sleeps);
    return !spare_job(session) || ring_peek(session->ring->submissions, session->taken) == LK_PENDING;
}

void session_hush(struct session *session)
{
    if (!ring_hush(session->bell))
        epoll_ctl(session->dispatcher->epoll, EPOLL_CTL_DEL, session->bell, NULL);
}

/* ---- Errands: each pair is the dispatcher's half, then the server's ---- */

static void attach(struct errand *errand)
{
    struct session *session = container_of(errand, struct session, attaching);
    session->ring = session->offered;
    update_polled(session);
}

static lk_status make_bell(struct session *session, int *client_end, struct cause *cause)
{
    /* Not an eventfd: a client could make that block the dispatcher, and it would not tell of a dead daemon.
     */
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(cause, LK_ERR_SYSTEM, "cannot make the ring's bell: %s", strerror(errno));
    /* Before the dispatcher can hear of it. */
    session->bell = ends[0];
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = session};
    if (epoll_ctl(session->dispatcher->epoll, EPOLL_CTL_ADD, ends[0], &event) != 0) {
        cause_set(cause, LK_ERR_SYSTEM, "cannot watch the ring's bell: %s", strerror(errno));
        close(ends[0]);
        close(ends[1]);
        return cause->status;
    }
    *client_end = ends[1];
    return LK_OK;
}

lk_status session_open_ring(struct session *session, int *memory, int *bell, struct cause *cause)
{
    if (session->offered)
        return fail(cause, LK_ERR_EXISTS, "this connection already has a ring");
    if (!session->ring_jobs && !(session->ring_jobs = calloc(RING_ENTRIES, sizeof *session->ring_jobs)))
        return out_of_memory(cause);
    void *ring = NULL;
    *memory = sealed_memory_create("lkd-ring", sizeof(struct ring), &ring, cause);
    if (*memory < 0)
        return cause->status;
    if (make_bell(session, bell, cause) != LK_OK) {
        munmap(ring, sizeof(struct ring));
        close(*memory);
        return cause->status;
    }
    ring_init(ring);
    session->offered = ring;
    dispatcher_send(session->dispatcher, &session->attaching, attach);
    return LK_OK;
}

static void add_plan(struct errand *errand)
{
    struct session_plan *plan = container_of(errand, struct session_plan, adding);
    HASH_ADD(hh, plan->session->plans, id, sizeof plan->id, plan);
    plan->added = HASH_ADDED(plan);
    dispatcher_return(plan->session->dispatcher, errand);
}

void session_add_plan(struct session *session, struct session_plan *plan,
                      void (*returned)(struct errand *adding))
{
    plan->session = session;
    plan->id = plan->program->id;
    plan->adding.returned = returned;
    dispatcher_send(session->dispatcher, &plan->adding, add_plan);
}

static void drop_plan(struct errand *errand)
{
    struct session_plan *plan = container_of(errand, struct session_plan, dropping);
    take_submissions(plan->session, RING_ENTRIES);
    if (plan->added)
        HASH_DEL(plan->session->plans, plan);
    plan->dropped = true;
    if (!plan->jobs)
        dispatcher_return(plan->session->dispatcher, errand);
}

void session_drop_plan(struct session_plan *plan, void (*returned)(struct errand *dropping))
{
    plan->dropping.returned = returned;
    dispatcher_send(plan->session->dispatcher, &plan->dropping, drop_plan);
}

static void run(struct errand *errand)
{
    struct job *job = container_of(errand, struct job, errand);
    take_submissions(job->session, RING_ENTRIES);
    job_begin(job->session, job);
}

void session_run(struct session *session, struct job *job, void (*returned)(struct errand *errand))
{
    job->session = session;
    job->errand.returned = returned;
    dispatcher_send(session->dispatcher, &job->errand, run);
}

static void cancel(struct errand *errand)
{
    struct session *session = container_of(errand, struct session, cancelling);
    struct scheduler *scheduler = &session->dispatcher->scheduler;
    for (unsigned i = 0; i < session->queue_count; i++) {
        struct ticket *unposted = scheduler_cancel(scheduler, &session->queues[i]), *ticket, *later;
        DL_FOREACH_SAFE (unposted, ticket, later)
            job_end(container_of(ticket, struct job, ticket), NULL);
    }
    session->cancelled = true;
    update_polled(session);
}

void session_cancel(struct session *session)
{
    dispatcher_send(session->dispatcher, &session->cancelling, cancel);
}

static void close_session(struct errand *errand)
{
    struct session *session = container_of(errand, struct session, closing);
    HASH_CLEAR(hh, session->plans);
    session->closed = true;
    if (!session->jobs)
        dispatcher_return(session->dispatcher, errand);
}

void session_close(struct session *session, void (*returned)(struct errand *closing))
{
    session->closing.returned = returned;
    dispatcher_send(session->dispatcher, &session->closing, close_session);
}

bool session_init(struct session *session, struct dispatcher *dispatcher)
{
    unsigned partitions = dispatcher->scheduler.partitions->count;
    *session = (struct session){.dispatcher = dispatcher,
                                .queues = calloc(partitions + 1, sizeof(struct queue)),
                                .queue_count = partitions + 1};
    for (unsigned i = 0; session->queues && i <= partitions; i++)
        session->queues[i].partition = i < partitions ? i : SHARED_PARTITION;
    return session->queues != NULL;
}

void session_destroy(struct session *session)
{
    if (session->offered) {
        munmap(session->offered, sizeof(struct ring));
        close(session->bell);
    }
    free(session->ring_jobs);
    free(session->queues);
}
