/*
 * A connection, or a detached job, as the dispatcher sees it: its ring, its plans, its queues and its jobs.
 *
 * The calls here are for the server's thread. They only send errands, which the dispatcher acts on in order,
 * each after what the client had put in its ring. The server keeps what an errand is about until that has
 * come back.
 */
#ifndef DAEMON_SESSION_H
#define DAEMON_SESSION_H

#include "daemon/access/identity.h"
#include "daemon/access/quota.h"
#include "daemon/hash.h"
#include "daemon/scheduler/dispatcher.h"
#include "protocol/ring.h"

struct policy {
    unsigned partition;
    uint64_t serial; /* of the partition */
    int priority;
    uint64_t deadline_ns, time_limit_ns; /* 0 for none */
    bool refuse_late;
};

enum drop {
    DROP_AFTER_JOBS, /* comes back when the plan's last job has ended */
    DROP_IF_IDLE, /* comes back at once: with `dropped` if the plan had no jobs, and else with nothing changed
                   */
};

struct session_plan {
    /* Set these. A plan that the ring never names needs no more, and no adding. */
    const struct program *program;
    const char *kind; /* its jobs' name; NULL if it sets an object up, which clients do not see as a job */
    struct policy policy;
    struct queue *queue;

    struct history history;
    struct errand adding, dropping;
    struct session *session;
    uint64_t id;
    unsigned jobs;
    enum drop drop;
    bool added, dropped;
    UT_hash_handle hh;
};

struct job {
    struct session_plan *plan;
    struct submission submission;
    struct completion completion;
    uint64_t id; /* if 0, the dispatcher gives it one */

    struct errand errand; /* of a job that came from the server; else its `returned` is NULL */
    struct ticket ticket;
    struct session *session;
    uint64_t posted_ns, expires;
    uint64_t unmetered_ns;   /* of its time, since the client's stamp is too old */
    lk_status cut_short;     /* how it ends if it is cancelled in time */
    struct job *prev, *next; /* among the session's outstanding jobs, or its spare ones */
};

/* A job as a listing shows it. */
struct job_view {
    uint64_t id, submitted_ns, deadline_ns;
    char kind[LK_MAX_NAME + 1]; /* a copy, since a view may outlive the plan */
    const char *state;
    unsigned partition;
    uint64_t serial; /* of the partition */
    int priority;
    struct client client;
    bool detached;
};

/* All of a view but the state. The server may call it for a job that has come back. */
struct job_view job_outline(const struct job *job);

/* What a walk through the jobs of one session or several does, and what it finds. */
struct search {
    enum { LIST_ALL, CANCEL_ALL, CANCEL_TAG, CANCEL_ID, CANCEL_PARTITION } aim;
    uint64_t key;     /* a tag, an id, or a partition's serial */
    lk_status ending; /* of the jobs that it cancels */
    size_t found, room;
    struct job_view *views; /* `room` of them, for a listing */
};

struct sweep {
    struct errand errand;
    struct session *session;
    struct search *search;
    bool begun;
};

struct session {
    struct dispatcher *dispatcher;
    struct client client;
    struct quotas *quotas; /* of its user. Only the dispatcher counts their jobs */
    bool detached;

    struct session_plan *plans;
    struct job *jobs;
    struct job *cursor; /* of a sweep, which goes from the newest to the oldest */
    bool closed;

    /* rings.c */
    struct ring *ring; /* NULL until the dispatcher takes up `offered` */
    struct ring *offered;
    int bell;
    enum { RING_UNWATCHED, RING_HOT, RING_COLD } heat;
    uint64_t last_taken;
    uint32_t taken, completed; /* the daemon's positions in the ring */
    unsigned drained;
    struct job *ring_jobs; /* RING_ENTRIES of them, of which `ring_jobs_used` were ever needed */
    unsigned ring_jobs_used;
    struct job *spare;
    struct session *prev, *next;

    struct errand attaching, catching_up, unwatching, closing;
    struct errand breaking; /* comes back unasked if the ring is out of sequence */
    struct sweep cancelling;
    struct search all;
};

/* A session starts as zeros, but for its first four. This frees what it has once it is closed, but no plan.
 */
void session_destroy(struct session *session);

/* Makes the ring. The client's descriptors are the caller's to pass on and close. */
lk_status session_open_ring(struct session *session, int *memory, int *bell, struct cause *cause);

/* Puts what is in the ring now before all later errands. Call it again only once one of those has come back.
 */
void session_catch_up(struct session *session);

/* Comes back when the ring may name the plan, or for lack of memory without `added`. */
void session_add_plan(struct session *session, struct session_plan *plan,
                      void (*returned)(struct errand *adding));

void session_drop_plan(struct session_plan *plan, enum drop drop, void (*returned)(struct errand *dropping));

/* Comes back with the job's completion. Set the job's plan and submission first. */
void session_run(struct session *session, struct job *job, void (*returned)(struct errand *errand));

/* Comes back, unless `returned` is NULL, when it has been through the jobs. Cancelled ones may end later. */
void session_sweep(struct session *session, struct sweep *sweep, struct search *search,
                   void (*returned)(struct errand *errand));

/* Ends all jobs with that status, and takes no more from the ring. Call it once, and run nothing afterwards.
 */
void session_cancel(struct session *session, lk_status ending);

/* For a cancelled session. Comes back after its last job, and after every other errand. */
void session_close(struct session *session, void (*returned)(struct errand *closing));

#endif
