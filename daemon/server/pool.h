/* What the server has libuv's threads do, and when: the slow parts of requests, and destroying objects. */
#ifndef DAEMON_POOL_H
#define DAEMON_POOL_H

#include <stdbool.h>
#include <uv.h>

struct server;

/*
 * Slow parts that may take very long go one at a time in a lane, and hold up only their like: a directory
 * server may never answer, and a compiler has a minute on the CPU and no limit on a GPU.
 */
enum lane { LANE_LOOKING_UP = 1, LANE_BUILDING = 2 };
enum { LANES = 2 };

/* Starts as zeros. */
struct pool {
    struct request *waiting;
    unsigned bulky; /* requests that run and may take seconds */
    unsigned lanes; /* that are taken */

    struct object *being_destroyed; /* one batch at a time */
    uint64_t batches_destroyed;
    uv_work_t destruction;
};

/*
 * Starts the threads, since libuv aborts if it cannot when they are needed. Call it before any other thread
 * runs: it changes the environment for a moment.
 */
void pool_start(uv_loop_t *loop);

void pool_add(struct request *request);

/* Starts whatever can start now, and abandons the waiting requests of closed connections. */
void pool_advance(struct server *server);

#endif
