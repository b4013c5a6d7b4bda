/*
 * Keeps a job that writes an object apart from the jobs of other queues that read or write it.
 *
 * A job takes all of its locks as it enters its slot, and has them until it ends. A queue waits only when its
 * oldest job cannot, and so has none. So there is no deadlock, and whoever holds a job up can run.
 *
 * Jobs wait by priority, and then in the order in which they asked. A waiting job bars lower priorities from
 * its locks. It bars its own only once no job that asked before it is in its way: until then that would gain
 * it little, and an endless reader with one writer behind it would stop all the other readers.
 */
#ifndef DAEMON_LOCKS_H
#define DAEMON_LOCKS_H

#include <stdint.h>

#include "daemon/lock.h"

struct ticket;

/* Starts as zeros. */
struct locks {
    struct queue *waiting; /* the best first */
    struct lock *contested;
    uint64_t last_asked;
    bool want_review; /* before the event is over */
};

/* Whether the job may enter its slot now. Set its `queue` first. */
bool locks_allow(const struct ticket *ticket);

void locks_take(struct locks *locks, struct ticket *ticket);
void locks_release(struct locks *locks, const struct ticket *ticket);

/* For a queue whose oldest job is in no slot. */
void locks_wait(struct locks *locks, struct queue *queue);
void locks_stop_waiting(struct locks *locks, struct queue *queue);

/* The highest priority among the queue's oldest job and the waiting jobs that the queue holds up. */
int locks_priority(const struct locks *locks, const struct queue *queue);

struct reviewer {
    void *context;
    /* Puts the queue's oldest job into a slot. False if there is none to be had. */
    bool (*seat)(void *context, struct queue *queue);
    /* The queue's locks_priority() may have changed. */
    void (*rerank)(void *context, struct queue *queue);
};

/* Seats the waiting jobs that may go, and has the others bar their locks. */
void locks_review(struct locks *locks, struct reviewer reviewer);

#endif
