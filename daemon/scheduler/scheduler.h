/*
 * The scheduler decides which jobs sit in slots, and in what order workers look at the slots. It is pure:
 * events and the time go in, and decisions come out through the sink.
 *
 * A partition has ORDER_SLOTS slots. A queue with work holds one, and gives it up when it runs dry. While
 * several are held, each has a turn at the front of the orders. While other queues wait for a slot, those
 * that hold one get no more jobs into it.
 */
#ifndef DAEMON_SCHEDULER_H
#define DAEMON_SCHEDULER_H

#include "daemon/partitions.h"

/* Shorter turns let a small job pass a large one sooner; longer ones mean fewer orders. */
enum { TURN_NS = 250000 };

/* The scheduler's part of a job. */
struct ticket {
    struct ticket *prev, *next;
};

/* One client's jobs on one partition. Starts as zeros, but for `partition`. */
struct queue {
    unsigned partition;
    struct ticket *waiting;
    struct held_slot *slot;
    struct queue *prev, *next; /* while it waits for a slot */
};

struct held_slot {
    unsigned index;
    uint64_t posted, finished; /* the numbers of the last jobs to enter and to leave */
    struct ticket *tickets[SLOT_DEPTH];
    struct queue *queue;
    struct held_slot *prev, *next; /* while it is held */
};

struct scheduler_sink {
    void *context;
    void (*post)(void *context, struct ticket *ticket, unsigned slot, uint64_t number, bool idle);
    void (*cancel)(void *context, unsigned slot, uint64_t through);
    void (*orders)(void *context, unsigned first_worker, unsigned workers, uint64_t orders);
};

struct scheduler {
    struct scheduler_sink sink;
    const struct partitions *partitions;
    struct held_slot *held; /* the slots that have jobs in them */
    uint64_t next_turn;     /* call scheduler_tick() from then on */
    struct rota {
        struct held_slot *ranked[ORDER_SLOTS];
        unsigned held;
        struct queue *waiting;
        uint64_t turn_ends;
    } rotas[MAX_PARTITIONS];
    struct held_slot slots[MAX_SLOTS];
};

/* Gives every worker its first orders. */
void scheduler_init(struct scheduler *scheduler, const struct partitions *partitions,
                    struct scheduler_sink sink);

void scheduler_submit(struct scheduler *scheduler, struct queue *queue, struct ticket *ticket, uint64_t now);

/* The oldest job in a slot has ended. Returns its ticket. */
struct ticket *scheduler_finish(struct scheduler *scheduler, struct held_slot *slot, uint64_t now);

/* Cancels a queue's jobs. Returns the list of those that never reached a slot; the others still finish. */
struct ticket *scheduler_cancel(struct scheduler *scheduler, struct queue *queue);

void scheduler_tick(struct scheduler *scheduler, uint64_t now);

#endif
