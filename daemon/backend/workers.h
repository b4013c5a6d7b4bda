/* Talking to a back end's workers: notes to them, reports and the log from them. */
#ifndef DAEMON_WORKERS_H
#define DAEMON_WORKERS_H

#include "daemon/backend/backend.h"

/* A plan as a job needs it. */
struct program {
    uint64_t id;
    const void *steps; /* in device memory */
    uint32_t tiles;    /* of the first phase */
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
};

struct log_entry {
    unsigned worker;
    uint64_t plan, slot, job, tiles, began_ns, ended_ns;
};

/* `idle`: the reports of all the slot's earlier jobs have been taken. At most SLOT_DEPTH may be untaken. */
void workers_post_job(struct backend *backend, struct seat seat, bool idle, const struct program *program,
                      const double *inputs);
void workers_post_cancel(struct backend *backend, struct seat through);
void workers_post_orders(struct backend *backend, unsigned first_worker, unsigned workers, uint64_t orders);

bool workers_have_report(const struct backend *backend, struct seat seat);
bool workers_take_report(struct backend *backend, struct seat seat, struct report *report);

/* Gives what the workers remember, up to LOG_ENTRIES each: by worker, and within each by time. */
lk_status workers_read_log(struct backend *backend, struct log_entry *entries, size_t *count,
                           struct cause *cause);

#endif
