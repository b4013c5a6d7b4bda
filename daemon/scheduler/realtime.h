/* A core and a real-time priority for the dispatcher. What is not permitted is a warning, and lkd goes on. */
#ifndef DAEMON_REALTIME_H
#define DAEMON_REALTIME_H

#include <pthread.h>
#include <stdbool.h>

#include "protocol/cause.h"

enum { NO_CORE = -1, REALTIME_WARNINGS = 2 };

/* What is asked for, and after realtime_grant() what was got. */
struct realtime {
    int core;
    int priority; /* under SCHED_FIFO; 0 for none */
    struct cause warnings[REALTIME_WARNINGS];
    unsigned warning_count;
};

/* Keeps the calling thread, and all that it starts from now on, off the core. */
void realtime_clear_core(struct realtime *realtime);

/* `spins`: the thread may go for seconds without sleeping. */
void realtime_grant(struct realtime *realtime, pthread_t thread, bool spins);

#endif
