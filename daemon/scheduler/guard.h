/* A guard's two clocks: how much of the time it may pause, and when a loop's next job is due. */
#ifndef DAEMON_GUARD_H
#define DAEMON_GUARD_H

#include <stdbool.h>

#include "protocol/clock.h"

/* Pausing uses credit up, and not pausing earns it as fast, so neighbours have half of the time or more. */
enum {
    MOST_CREDIT_NS = 500000, /* the longest pause */
    LEAST_CREDIT_NS =
        50000, /* a pause needs so much to begin, or it would come and go with every turn of a loop */
};

/* Starts as zeros. */
struct duty {
    bool pausing;
    uint64_t debt_ns, charged; /* credit that is used up, as of that time */
    uint64_t paused_ns;        /* ever */
};

/* Sets `pausing` as near to `wanted` as the credit allows. Returns when to call it again if nothing changes.
 */
uint64_t duty_update(struct duty *duty, bool wanted, uint64_t now);

/*
 * A tile in flight cannot be called back, so a pause that begins with the job comes too late for its first
 * microseconds. A control loop's jobs come at a steady period, though, and then the pause can begin before.
 */
enum {
    STEADY_NS = 4000, /* how far a job may be off its time */
    MOST_STRAYS = 3,  /* gaps in a row that may be off the period. One late job makes two */
};

/* Starts as zeros. */
struct cadence {
    uint64_t last_start, last_gap_ns;
    uint64_t period_ns, expected; /* 0 while there is no telling */
    unsigned strays;
};

/* A job has found the partition idle. */
void cadence_note(struct cadence *cadence, uint64_t now);

/* Whether a job is due within `before_ns`, or was within `after_ns`. Lowers `next` to when that will change.
 */
bool cadence_is_near(const struct cadence *cadence, uint64_t before_ns, uint64_t after_ns, uint64_t now,
                     uint64_t *next);

/* Whether it is from `begin` until `end` now. Lowers `next` likewise. */
bool is_between(uint64_t begin, uint64_t end, uint64_t now, uint64_t *next);

#endif
