/*
 * A connection as the dispatcher sees it: its ring, its plans, its queues and its jobs.
 *
 * The server's calls here only send errands, which the dispatcher acts on in order, each after what the
 * client had put in its ring. The server keeps what an errand is about until that has come back.
 */
#ifndef DAEMON_SESSION_H
#define DAEMON_SESSION_H

#include "daemon/hash.h"
#include "daemon/scheduler/dispatcher.h"
#include "protocol/ring.h"

struct session_plan {
    const struct program *program;
    unsigned partition;
    uint64_t deadline_ns; /* 0 for none */
    bool sets_up;         /* an object, so its job does not wait behind the client's own */

    struct errand adding, dropping;
    struct session *session;
    uint64_t id;
    unsigned jobs;
    bool added, dropped;
    UT_hash_handle hh;
};

struct job {
    struct session_plan *plan;
    struct submission submission;
    struct completion completion;

    struct errand errand; /* of a job that came from the server; else its `returned` is NULL */
    struct ticket ticket;
    struct session *session;
    uint64_t posted_ns;
};

struct session {
    struct dispatcher *dispatcher;
    struct queue *queues; /* one for each partition, and then one for jobs that set objects up */
    unsigned queue_count;
    struct session_plan *plans;
    unsigned jobs;
    bool cancelled, closed;

    struct ring *ring; /* NULL until the dispatcher takes up `offered` */
    struct ring *offered;
    int bell;
    bool broken, polled;
    uint32_t taken, completed; /* the daemon's positions in the ring */
    struct job *ring_jobs;     /* RING_ENTRIES of them, of which `ring_jobs_used` were ever needed */
    unsigned ring_jobs_used;
    struct ticket *spare;

    struct errand attaching, cancelling, closing;
    struct errand breaking; /* comes back unasked if the ring is out of sequence */
    struct session *prev, *next;
};

/* ---- For the server's thread ---- */

bool session_init(struct session *session, struct dispatcher *dispatcher);

/* Frees what the session has, its ring too, once it has no jobs and the dispatcher has let go. */
void session_destroy(struct session *session);

/* Makes the ring. The client's descriptors are the caller's to pass on and close. */
lk_status session_open_ring(struct session *session, int *memory, int *bell, struct cause *cause);

/* Comes back when the ring may name the plan, or for lack of memory without `added`. */
void session_add_plan(struct session *session, struct session_plan *plan,
                      void (*returned)(struct errand *adding));

/* Comes back when the plan's last job has ended. */
void session_drop_plan(struct session_plan *plan, void (*returned)(struct errand *dropping));

/* Comes back with the job's completion. Set the job's plan and submission first. */
void session_run(struct session *session, struct job *job, void (*returned)(struct errand *errand));

/* Cancels all jobs, and takes no more from the ring. Call it once, and run nothing afterwards. */
void session_cancel(struct session *session);

/* For a cancelled session. Comes back after its last job, and after every other errand. */
void session_close(struct session *session, void (*returned)(struct errand *closing));

/* ---- For the dispatcher's thread ---- */

/* Takes some submissions from the ring. False if there were none. */
bool session_poll(struct session *session);

/* Asks the client to ring the bell. False if there is already something to take. */
bool session_doze(struct session *session);
void session_hush(struct session *session);

/* Completes a job. `report` is NULL for one that was cancelled before it reached a slot. */
void job_end(struct job *job, const struct report *report);

#endif
