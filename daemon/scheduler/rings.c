#include "daemon/scheduler/rings.h"

#include <sys/epoll.h>
#include <utlist.h>

#include "daemon/scheduler/job.h"
#include "daemon/via_client.h"

enum {
    POLL_BATCH = 4,      /* submissions taken from one ring before the others have their turn */
    COLD_NS = 200000000, /* a loop of 10 Hz stays hot */
};

static void set_heat(struct session *session, unsigned heat)
{
    struct rings *rings = &session->dispatcher->rings;
    if (session->heat == RING_HOT)
        DL_DELETE(rings->hot, session);
    else if (session->heat == RING_COLD)
        DL_DELETE(rings->cold, session);
    session->heat = heat;
    if (heat == RING_HOT)
        DL_APPEND(rings->hot, session);
    else if (heat == RING_COLD)
        DL_APPEND(rings->cold, session);
}

static void warm(struct session *session)
{
    session->last_taken = session->dispatcher->now;
    if (session->heat != RING_COLD)
        return;
    set_heat(session, RING_HOT);
    atomic_store_explicit(&session->ring->daemon_sleeps, 0, memory_order_relaxed);
}

/* A client that submits more than the ring holds waits until some of its jobs have ended. */
static struct job *spare_job(struct session *session)
{
    if (!session->spare && session->ring_jobs_used < RING_ENTRIES)
        session->spare = &session->ring_jobs[session->ring_jobs_used++];
    return session->spare;
}

/* From then on each submission rings the bell. False, and the ring stays hot, if one came before. */
static bool cool(struct session *session)
{
    ring_doze(&session->ring->daemon_sleeps);
    bool quiet = !spare_job(session) || ring_peek(session->ring->submissions, session->taken) == LK_PENDING;
    if (quiet)
        set_heat(session, RING_COLD);
    else
        atomic_store_explicit(&session->ring->daemon_sleeps, 0, memory_order_relaxed);
    return quiet;
}

void rings_watch(struct session *session)
{
    session->ring = session->offered;
    set_heat(session, RING_HOT);
    cool(session);
}

void rings_unwatch(struct session *session)
{
    set_heat(session, RING_UNWATCHED);
}

static void put_completion(struct session *session, const struct completion *completion)
{
    via_client_release(RING_TO_SOCKET);
    ring_put(session->ring->completions, &session->completed, completion);
    ring_wake(&session->ring->client_sleeps, session->bell);
}

void rings_complete(struct job *job)
{
    struct session *session = job->session;
    put_completion(session, &job->completion);
    LL_PREPEND(session->spare, job);
    /* Its client is likely to go on, and may already have submissions waiting for this job's place. */
    warm(session);
}

static bool take_submission(struct session *session)
{
    struct job *job = session->heat != RING_UNWATCHED ? spare_job(session) : NULL;
    lk_status status =
        job ? ring_take(session->ring->submissions, &session->taken, &job->submission) : LK_PENDING;
    if (status == LK_ERR_PROTOCOL) {
        rings_unwatch(session);
        dispatcher_return(session->dispatcher, &session->breaking);
    }
    if (status != LK_OK)
        return false;

    via_client_acquire(SOCKET_TO_RING);
    HASH_FIND(hh, session->plans, &job->submission.plan, sizeof job->submission.plan, job->plan);
    if (job->plan && !job->submission.flags) {
        session->spare = job->next;
        job->id = 0;
        job_begin(session, job);
    } else {
        put_completion(session, &(struct completion){.tag = job->submission.tag,
                                                     .status = job->plan ? LK_ERR_ARGUMENT : LK_ERR_HANDLE});
    }
    warm(session);
    return true;
}

static unsigned take_batch(struct session *session)
{
    unsigned taken = 0;
    while (taken < POLL_BATCH && take_submission(session))
        taken++;
    return taken;
}

bool rings_poll(struct dispatcher *dispatcher)
{
    bool found = false;
    struct session *session, *later;
    DL_FOREACH_SAFE (dispatcher->rings.hot, session, later) {
        if (take_batch(session))
            found = true;
        else if (session->heat == RING_HOT && dispatcher->now - session->last_taken > COLD_NS)
            cool(session);
    }
    if ((session = dispatcher->rings.cold)) {
        set_heat(session, RING_COLD);
        found |= take_batch(session) > 0;
    }
    return found;
}

bool rings_drain(struct session *session)
{
    unsigned taken = take_batch(session);
    session->drained =
        taken == POLL_BATCH && session->drained + taken < RING_ENTRIES ? session->drained + taken : 0;
    return session->drained == 0;
}

bool rings_doze(struct dispatcher *dispatcher)
{
    struct session *session, *later;
    DL_FOREACH_SAFE (dispatcher->rings.hot, session, later)
        if (!cool(session))
            return false;
    return true;
}

void rings_hush(struct session *session)
{
    if (!ring_hush(session->bell))
        epoll_ctl(session->dispatcher->epoll, EPOLL_CTL_DEL, session->bell, NULL);
    warm(session);
}
