/* A private lkd, in a process of its own. */
#ifndef BENCH_DAEMON_H
#define BENCH_DAEMON_H

#include <limits.h>
#include <lk.h>
#include <sys/types.h>

#include "bench/bench.h"

struct daemon {
    pid_t pid;
    int lifeline; /* lkd stops when this closes, so also if lkbench dies */
    char socket[PATH_MAX];
};

/* With `control` SMs, if any, in a partition of that name. On a GPU the policy spins, as peers do. */
lk_policy daemon_start(struct daemon *daemon, bool gpu, unsigned control);
lk_policy daemon_start_with(struct daemon *daemon, bool gpu, unsigned control, const char *option);
void daemon_stop(struct daemon *daemon);

/* `transport` is "ring" or "socket". */
lk_client *daemon_connect(const struct daemon *daemon, const char *transport);

/* Dies unless the status is LK_OK. */
void must(lk_client *client, lk_status status);

int64_t integer_at(const lk_info *map, const char *key);

/* What a timed call needs to run jobs. */
struct runner {
    lk_client *client;
    lk_plan *plan;
};

/* lk_run() of a runner, as a call to time. */
void runner_run(void *context);

#endif
