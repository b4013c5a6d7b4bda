/*
 * What keeps the jobs of different queues apart on an object that jobs can change. Objects carry these, and
 * only the scheduler changes them (scheduler/locks.c). It lets go of them before a plan's last job comes
 * back, and a plan has a reference to each object, so neither can go while it is in use.
 */
#ifndef DAEMON_LOCK_H
#define DAEMON_LOCK_H

#include <stdbool.h>

/* An object's. Starts as zeros. */
struct lock {
    struct hold *holds; /* those that have jobs in slots, the writers first */
    unsigned bars[2];   /* what waiting jobs put in the way of a reader, and of a writer */
    bool contested;     /* some job waits that needs it */
    struct lock *next_contested;
};

/* A plan's use of an object: one for each, however many steps name it. Zeros but for the first two. */
struct hold {
    struct lock *lock;
    bool writes;

    unsigned jobs;       /* of the plan, in a slot */
    struct queue *queue; /* theirs: a plan is never in two at once */
    struct hold *prev, *next;
};

struct holds {
    struct hold *all;
    unsigned count;
};

#endif
