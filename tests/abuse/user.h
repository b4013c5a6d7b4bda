/* One client of the soak. */
#ifndef ABUSE_USER_H
#define ABUSE_USER_H

#include <stdalign.h>
#include <stdatomic.h>

#include "tests/abuse/work.h"

/* The partitions that last through a soak, and the one that comes and goes with whichever client made it. */
enum { LASTING = 3 };
extern const char *const lasting_partitions[LASTING];
#define BRIEF_PARTITION "brief"

/* A place for one client after another, in memory that the soak reads. */
struct seat {
    alignas(128) _Atomic uint64_t right[WORK_KINDS]; /* answers */
    _Atomic uint64_t stopped;                        /* jobs that had a reason to end without one */
    _Atomic uint64_t works, visits;
    _Atomic uint64_t stirred_ns; /* when its client last began, or collected a job */
    _Atomic bool leave;
};

/* Connects again and again, until it is told to leave. */
void user_run(const struct options *options, const struct daemon *daemon, struct seat *seat, unsigned number);

#endif
