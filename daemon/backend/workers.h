/* Talking to a back end's workers: notes to them, reports and the log from them. */
#ifndef DAEMON_WORKERS_H
#define DAEMON_WORKERS_H

#include "daemon/backend/backend.h"
#include "daemon/lock.h"

/* A plan as a job needs it. */
struct program {
    uint64_t id;
    const void *steps; /* in device memory */
    uint32_t tiles;    /* of the first phase */
    enum traffic traffic;
    struct holds holds;
};

/* Where a job stands: its slot, and its number there, counted from 1. */
struct seat {
    unsigned slot;
    uint64_t number;
};

struct report {
    uint64_t waited_ns; /* in the slot, before its first tile */
    uint64_t run_ns;
    uint64_t results[SCALARS];
    bool cancelled;
    lk_status verdict; /* of a job that ran to its end */
};

struct log_entry {
    unsigned worker, run; /* the worker's runs are numbered modulo 2^16 */
    uint64_t plan, slot, job, tiles, began_ns, ended_ns;
};

/* `idle`: the reports of all the slot's earlier jobs have been taken. At most SLOT_DEPTH may be untaken. */
void workers_post_job(struct backend *backend, struct seat seat, bool idle, const struct program *program,
                      const double *inputs);
/* Bit i of `jobs` stands for the job i places after `first`. Replaces what was said of the slot before. */
void workers_post_cancel(struct backend *backend, struct seat first, uint8_t jobs);
void workers_post_orders(struct backend *backend, unsigned partition, const uint64_t orders[ORDERS_WORDS]);
void workers_post_places(struct backend *backend, unsigned first_worker, unsigned workers,
                         uint32_t first_place);
void workers_post_roll(struct backend *backend, uint64_t roll);

/* The first worker from `from` on that has not answered the roll call, or `workers`. */
unsigned workers_first_silent(const struct backend *backend, uint64_t roll, unsigned from, unsigned workers);

/* Whether the job's first tile has been run. */
bool workers_have_started(const struct backend *backend, struct seat seat);
bool workers_take_report(struct backend *backend, struct seat seat, struct report *report);

/* Gives what the workers remember, up to LOG_ENTRIES each: by worker, and within each by time. */
lk_status workers_read_log(struct backend *backend, unsigned workers, struct log_entry *entries,
                           size_t *count, struct cause *cause);

/* Gives each worker's time in tiles. */
lk_status workers_read_busy(struct backend *backend, unsigned workers, uint64_t *busy_ns,
                            struct cause *cause);

/* How far a slot's job has got. If it is held at the same point for long, one of its tiles is stuck. */
struct glimpse {
    bool is_held; /* the job has not ended, and waits for a tile that is claimed */
    uint64_t phase[LINE_WORDS], finished;
};
lk_status workers_glimpse(struct backend *backend, unsigned slot, struct glimpse *glimpse,
                          struct cause *cause);

#endif
