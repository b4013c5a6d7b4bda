/*
 * The order between the queues of one partition: priority, then the earliest deadline, then turns.
 *
 * Deadlines cannot starve anyone. Once they have gone ahead of the queue whose turn it is for PASS_OVER_NS,
 * that queue has its turn all the same.
 */
#ifndef DAEMON_ROTA_H
#define DAEMON_ROTA_H

#include <stdbool.h>

#include "protocol/clock.h"

enum {
    /*
     * Shorter turns let a small job pass a large one sooner; longer ones mean fewer orders. Not a round
     * number, or a guard's pauses for a control loop could fall on the same queue's turn every time.
     */
    TURN_NS = 262000,
    PASS_OVER_NS = 10000000, /* so deadlines have 97% of a partition that they fill */
};

/* A queue's place in a rota. */
struct entrant {
    int priority;
    uint64_t due; /* NEVER without a deadline */
    uint64_t turn_left_ns, passed_over_ns;
    uint64_t led_ns; /* how long it has been first. Its owner may zero this after a charge */
    struct entrant *prev, *next;
    struct entrant *dated_prev, *dated_next;
};

/* Starts as zeros. */
struct rota {
    struct entrant *turns; /* all, by priority and then by whose turn comes first */
    struct entrant *dated; /* those with deadlines, by priority and then by those */
    uint64_t charged;      /* up to this time */
    unsigned count;
};

/* Charges the time that has passed to whoever had it. Call it before any change. */
void rota_charge(struct rota *rota, uint64_t now);

void rota_enter(struct rota *rota, struct entrant *entrant, int priority, uint64_t due);
void rota_leave(struct rota *rota, struct entrant *entrant);

/* For a new job at the queue's head. At the same priority the queue keeps its turn. */
void rota_update(struct rota *rota, struct entrant *entrant, int priority, uint64_t due);

/* Gives the first `most`, best first, and their number. */
unsigned rota_rank(const struct rota *rota, struct entrant **ranked, unsigned most);

/* The best of those that fit, or NULL. */
struct entrant *rota_first(const struct rota *rota,
                           bool (*fits)(const struct entrant *entrant, const void *context),
                           const void *context);

/* The entrant's `led_ns`, as a charge would leave it. */
uint64_t rota_led_ns(const struct rota *rota, const struct entrant *entrant, uint64_t now);

/* When time alone will next change the order. */
uint64_t rota_next_change(const struct rota *rota);

#endif
