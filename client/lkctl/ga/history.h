/* --history: each generation's statistics as CSV, gathered as the run goes. */
#ifndef LKCTL_GA_HISTORY_H
#define LKCTL_GA_HISTORY_H

#include <stdio.h>

#include "client/lkctl/session.h"

/* It starts as zeros. */
struct history {
    FILE *rows;      /* has no name, so nothing is left of it however lkctl ends */
    bool broken;     /* some could not be written, which has been said */
    int64_t next;    /* the generation after the last row */
    int64_t missing; /* generations that the population no longer had */
};

/* How many generations may pass between two calls of history_add(). */
int64_t history_reach(const lk_population *population);

/* Adds the generations that it lacks. */
enum exit_status history_add(const struct session *session, struct history *history,
                             lk_population *population);

/* Adds the last ones and writes the file. If they cannot be read, it has the rows before them. */
enum exit_status history_save(const struct session *session, struct history *history,
                              lk_population *population);

/* Drops what has not been saved, and starts afresh. */
void history_discard(struct history *history);

#endif
