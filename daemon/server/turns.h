/*
 * Shares the loop between connections. One that has more to say than a turn allows waits in a line, and the
 * loop looks at every socket between any two turns.
 */
#ifndef DAEMON_TURNS_H
#define DAEMON_TURNS_H

#include <stdbool.h>
#include <sys/param.h>
#include <uv.h>

#include "protocol/cause.h"

/* A longer turn serves a pipelining client faster, and holds the others up for longer. */
enum { SERVER_TURN_NS = 10000 };

/* A connection's part. Starts as zeros. */
struct turn {
    uint64_t due_ns;
    uint64_t arrivals; /* of all connections, as of its last turn */
    struct turn *prev, *next;
};

struct turns {
    void (*give)(struct turn *turn);
    struct turn *line;
    uint64_t arrivals; /* turns that began with input on a socket */
    uv_idle_t idle;    /* runs while the first in line is due */
    uv_poll_t alarm;   /* libuv's own timers count milliseconds */
    int timer;
};

lk_status turns_start(struct turns *turns, uv_loop_t *loop, void (*give)(struct turn *turn),
                      struct cause *cause);

/* The line must be empty. */
void turns_stop(struct turns *turns);

/* Input has come for a connection that is not in line. */
void turn_arrive(struct turns *turns, struct turn *turn);

/* Joins the line. It rests first if others have arrived since its last turn, so that their jobs get by. */
void turn_await(struct turns *turns, struct turn *turn);

/* Joins the line, and rests first in any case. */
void turn_rest(struct turns *turns, struct turn *turn);

/* Leaves the line, if it is in it. */
void turn_forgo(struct turns *turns, struct turn *turn);

/*
 * How much a connection may read at once, if that was `most` and a read of `got` bytes has taken so long.
 * Bytes that were sent singly take thousands of times as long to read as others, and only the clock tells
 * them apart. Where a system call by itself takes much of a turn, smaller reads would gain nothing.
 */
static inline size_t turn_ration(size_t most, size_t got, uint64_t took_ns, uint64_t call_ns)
{
    enum { LEAST_BYTES = 16, LEAST_CALLS = 4 };
    uint64_t allowed_ns = MAX(SERVER_TURN_NS, LEAST_CALLS * call_ns);
    return took_ns > allowed_ns || got == most ? MAX(got * allowed_ns / MAX(took_ns, 1), LEAST_BYTES) : most;
}

static inline bool turn_is_awaited(const struct turn *turn)
{
    return turn->prev;
}

#endif
