/*
 * Which partition has which slots. Each queue with a job that may run holds one.
 *
 * A worker may claim from a slot a moment after its orders dropped it. So a slot that a partition gives up
 * goes to another only after a roll call has been answered.
 */
#ifndef DAEMON_SLOTS_H
#define DAEMON_SLOTS_H

#include "kernels/worker/board.h"

struct held_slot {
    unsigned index;
    uint64_t posted, finished; /* the numbers of the last jobs to enter and to leave */
    struct stock *stock;       /* NULL while no partition has it */
    struct queue *queue;       /* NULL while it is spare */
    struct held_slot *prev, *next;
};

/* A partition's slots. Starts as zeros. */
struct stock {
    struct held_slot *spare; /* the last used first */
    unsigned count, spare_count;
};

struct slots {
    struct held_slot *busy;
    struct held_slot
        *cursor; /* whoever walks `busy` may keep a place here. It moves on if that slot leaves */
    struct held_slot *free, *retired, *on_call;
    unsigned free_count, retired_count, on_call_count;
    struct held_slot all[MAX_SLOTS];
};

void slots_init(struct slots *slots);

/* Sets aside what a partition is owed. Later may be too late: deleted partitions' jobs keep theirs. */
void slots_provide(struct slots *slots, struct stock *stock);

/* Gives `queue` a slot: `liked`, which may be NULL, if that is spare. NULL if none can be had. */
struct held_slot *slots_take(struct slots *slots, struct stock *stock, struct queue *queue,
                             struct held_slot *liked);
void slots_put_back(struct slots *slots, struct held_slot *slot);

/* Hands a busy slot to another partition, whose workers the old one's have become. */
void slots_move(struct held_slot *slot, struct stock *to);
void slots_retire_spare(struct slots *slots, struct stock *stock);

/* Whether enough are retired to be worth a roll call of their own. */
bool slots_want_roll(const struct slots *slots);

/* Call the first once no orders list a retired slot, and the second when the last roll call is answered. */
void slots_roll_called(struct slots *slots);
void slots_roll_answered(struct slots *slots);

#endif
