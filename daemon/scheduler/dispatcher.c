#include "daemon/scheduler/dispatcher.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>
#include <utlist.h>

#include "daemon/scheduler/session.h"

enum { EVENTS_AT_ONCE = 64 };

void dispatcher_send(struct dispatcher *dispatcher, struct errand *errand, void (*act)(struct errand *errand))
{
    errand->act = act;
    errand_push(&dispatcher->inbound, errand);
    doorbell_ring(&dispatcher->doorbell);
}

void dispatcher_return(struct dispatcher *dispatcher, struct errand *errand)
{
    errand_push(&dispatcher->outbound, errand);
    dispatcher->wake_server(dispatcher->context);
}

void dispatcher_collect(struct dispatcher *dispatcher)
{
    struct errand *errands = errand_take_all(&dispatcher->outbound), *errand, *later;
    LL_FOREACH_SAFE (errands, errand, later)
        errand->returned(errand);
}

/* ---- The scheduler's sink ---- */

static void post_job(void *context, struct ticket *ticket, unsigned slot, uint64_t number, bool idle)
{
    struct dispatcher *dispatcher = context;
    struct job *job = container_of(ticket, struct job, ticket);
    workers_post_job(dispatcher->backend, (struct seat){slot, number}, idle, job->plan->program,
                     job->submission.inputs);
    job->posted_ns = dispatcher->now;
}

static void post_cancel(void *context, unsigned slot, uint64_t through)
{
    workers_post_cancel(((struct dispatcher *)context)->backend, (struct seat){slot, through});
}

static void post_orders(void *context, unsigned first_worker, unsigned workers, uint64_t orders)
{
    workers_post_orders(((struct dispatcher *)context)->backend, first_worker, workers, orders);
}

/* ---- The loop. Each part says whether it found anything to do. ---- */

static bool run_errands(struct dispatcher *dispatcher)
{
    struct errand *errands = errand_take_all(&dispatcher->inbound), *errand, *later;
    LL_FOREACH_SAFE (errands, errand, later)
        errand->act(errand);
    return errands != NULL;
}

static bool take_submissions(struct dispatcher *dispatcher)
{
    bool found = false;
    struct session *session, *later;
    DL_FOREACH_SAFE (dispatcher->polled, session, later)
        found |= session_poll(session);
    return found;
}

static struct seat oldest_in(const struct held_slot *slot)
{
    return (struct seat){slot->index, slot->finished + 1};
}

static bool take_reports(struct dispatcher *dispatcher)
{
    bool found = false;
    struct held_slot *slot, *later;
    DL_FOREACH_SAFE (dispatcher->scheduler.held, slot, later) {
        struct report report;
        if (!workers_take_report(dispatcher->backend, oldest_in(slot), &report))
            continue;
        struct ticket *ticket = scheduler_finish(&dispatcher->scheduler, slot, dispatcher->now);
        job_end(container_of(ticket, struct job, ticket), &report);
        found = true;
    }
    return found;
}

/* Sets every flag that has others wake the dispatcher, and then looks once more. */
static bool may_sleep(struct dispatcher *dispatcher)
{
    ring_doze(&dispatcher->doorbell.sleeps);
    bool quiet = !dispatcher->inbound && !dispatcher->stopping;
    struct session *session;
    DL_FOREACH (dispatcher->polled, session)
        quiet &= session_doze(session);
    struct held_slot *slot;
    DL_FOREACH (dispatcher->scheduler.held, slot)
        quiet &= !workers_have_report(dispatcher->backend, oldest_in(slot));
    return quiet;
}

static void doze(struct dispatcher *dispatcher)
{
    if (may_sleep(dispatcher)) {
        /* epoll_wait() counts in milliseconds, which is too coarse for a turn. */
        struct timespec left;
        ppoll(&(struct pollfd){.fd = dispatcher->epoll, .events = POLLIN}, 1,
              time_until(dispatcher->scheduler.next_turn, &left), NULL);
        struct epoll_event events[EVENTS_AT_ONCE];
        int count = epoll_wait(dispatcher->epoll, events, EVENTS_AT_ONCE, 0);
        for (int i = 0; i < count; i++) {
            if (events[i].data.ptr)
                session_hush(events[i].data.ptr);
            else
                eventfd_read(dispatcher->doorbell.fd, &(eventfd_t){0});
        }
    }
    atomic_store_explicit(&dispatcher->doorbell.sleeps, 0, memory_order_relaxed);
    struct session *session;
    DL_FOREACH (dispatcher->polled, session)
        atomic_store_explicit(&session->ring->daemon_sleeps, 0, memory_order_relaxed);
}

static void *dispatch(void *argument)
{
    struct dispatcher *dispatcher = argument;
    const struct backend *backend = dispatcher->backend;
    uint64_t patience_ns = spin_patience_ns(), last_work = 0;
    while (!atomic_load_explicit(&dispatcher->stopping, memory_order_relaxed)) {
        uint64_t now = dispatcher->now = clock_ns();
        if (now >= dispatcher->scheduler.next_turn)
            scheduler_tick(&dispatcher->scheduler, now);
        bool worked = take_submissions(dispatcher);
        worked |= take_reports(dispatcher);
        worked |= run_errands(dispatcher);
        if (worked)
            last_work = now;
        else if (now - last_work < backend->spin_ns || (backend->remote && dispatcher->scheduler.held))
            spin_turn(now - last_work, patience_ns);
        else
            doze(dispatcher);
    }
    return NULL;
}

static void destroy(struct dispatcher *dispatcher)
{
    dispatcher->backend->ops->stop(dispatcher->backend);
    dispatcher->backend->doorbell = NULL;
    close(dispatcher->epoll);
    close(dispatcher->doorbell.fd);
    free(dispatcher);
}

static lk_status launch(struct dispatcher *dispatcher, const struct partitions *partitions,
                        struct cause *cause)
{
    struct epoll_event event = {.events = EPOLLIN};
    if (epoll_ctl(dispatcher->epoll, EPOLL_CTL_ADD, dispatcher->doorbell.fd, &event) != 0)
        return fail(cause, LK_ERR_SYSTEM, "cannot make the dispatcher's doorbell: %s", strerror(errno));
    if (dispatcher->backend->ops->start(dispatcher->backend, cause) != LK_OK)
        return cause->status;
    /* Only now: the first orders may be more than a relay's inbox holds. */
    scheduler_init(&dispatcher->scheduler, partitions,
                   (struct scheduler_sink){dispatcher, post_job, post_cancel, post_orders});
    int error = pthread_create(&dispatcher->thread, NULL, dispatch, dispatcher);
    if (error)
        return fail(cause, LK_ERR_SYSTEM, "cannot start the dispatcher: %s", strerror(error));
    pthread_setname_np(dispatcher->thread, "lkd-dispatcher");
    return LK_OK;
}

lk_status dispatcher_start(struct backend *backend, const struct partitions *partitions,
                           void (*wake_server)(void *context), void *context, struct dispatcher **dispatcher,
                           struct cause *cause)
{
    struct dispatcher *made = aligned_alloc(alignof(struct dispatcher), sizeof *made);
    if (!made)
        return out_of_memory(cause);
    memset(made, 0, sizeof *made);
    made->backend = backend;
    made->wake_server = wake_server;
    made->context = context;
    made->epoll = epoll_create1(EPOLL_CLOEXEC);
    made->doorbell.fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    backend->doorbell = &made->doorbell;
    if (launch(made, partitions, cause) != LK_OK) {
        destroy(made);
        return cause->status;
    }
    *dispatcher = made;
    return LK_OK;
}

void dispatcher_stop(struct dispatcher *dispatcher)
{
    if (!dispatcher)
        return;
    dispatcher->stopping = true;
    doorbell_ring(&dispatcher->doorbell);
    pthread_join(dispatcher->thread, NULL);
    destroy(dispatcher);
}
