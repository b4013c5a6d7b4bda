/*
 * The dispatcher: the one thread that talks to workers. It takes jobs from rings and from the server, acts on
 * the scheduler's decisions, and hands out completions. Nothing slow runs on it.
 */
#ifndef DAEMON_DISPATCHER_H
#define DAEMON_DISPATCHER_H

#include <pthread.h>

#include "daemon/backend/workers.h"
#include "daemon/scheduler/errand.h"
#include "daemon/scheduler/scheduler.h"

/* Only the dispatcher writes these. */
struct job_counts {
    _Atomic uint64_t submitted, ended;
};

struct dispatcher {
    struct backend *backend;
    pthread_t thread;
    int epoll;
    void (*wake_server)(void *context);
    void *context;

    /* Shared with the server. */
    alignas(128) errand_list inbound;
    _Atomic bool stopping;
    struct doorbell doorbell;
    alignas(128) errand_list outbound;
    alignas(128) struct job_counts counts[MAX_PARTITIONS];

    /* The thread's own. */
    struct session *polled; /* those with a ring */
    uint64_t now;
    struct scheduler scheduler;
};

/* Starts the dispatcher and the back end's workers. `wake_server` says that errands have come back. */
lk_status dispatcher_start(struct backend *backend, const struct partitions *partitions,
                           void (*wake_server)(void *context), void *context, struct dispatcher **dispatcher,
                           struct cause *cause);

/* Stops both, and frees the dispatcher. All jobs must have ended. */
void dispatcher_stop(struct dispatcher *dispatcher);

/* For the server's thread. */
void dispatcher_send(struct dispatcher *dispatcher, struct errand *errand,
                     void (*act)(struct errand *errand));
void dispatcher_collect(struct dispatcher *dispatcher);

/* For the dispatcher's thread. */
void dispatcher_return(struct dispatcher *dispatcher, struct errand *errand);

#endif
