/* Another process, which keeps `shared` busy. It ends with lkbench at the latest. */
#ifndef BENCH_NEIGHBOUR_H
#define BENCH_NEIGHBOUR_H

#include <stdatomic.h>

#include "bench/stage.h"
#include "bench/tally.h"

enum load {
    NO_LOAD,
    WORKLOAD_JOBS,
    COPY_JOBS,    /* from a shared buffer to a device buffer */
    BUFFER_WRITES /* to a device buffer, through the socket */
};

/* In memory that both processes share. */
struct neighbour {
    pid_t pid;
    uint64_t plans[MOST_PROBLEMS]; /* the ids of its jobs' plans */
    struct tally tally;
    atomic_bool stop;
};

/* Returns once it has done some of its work. For NO_LOAD that is NULL, which neighbour_stop() accepts. */
struct neighbour *neighbour_start(struct stage *stage, enum load load, const struct workload *workload);

/* Returns once its jobs have ended. */
void neighbour_stop(struct neighbour *neighbour);

#endif
