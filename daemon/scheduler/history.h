/* How long a plan's last few jobs ran, and so how long the next will. */
#ifndef DAEMON_HISTORY_H
#define DAEMON_HISTORY_H

#include "protocol/clock.h"

enum {
    HISTORY_RUNS = 4,
    /*
     * Refused jobs add nothing to a history, so one that is out of date would stand for ever. It is forgotten
     * once refusals in a row have been this many, and have gone on for this long and for so many times its
     * run.
     */
    FORGET_REFUSALS = 8,
    FORGET_NS = 100000000,
    FORGET_RUNS = 20,
};

/* Starts as zeros. */
struct history {
    uint64_t runs_ns[HISTORY_RUNS];
    uint64_t runs, refusals, first_refusal;
};

struct forecast {
    uint64_t least_ns, most_ns; /* 0 and NEVER if nothing is known */
};

static inline struct forecast history_forecast(const struct history *history)
{
    if (!history->runs)
        return (struct forecast){0, NEVER};
    struct forecast forecast = {NEVER, 0};
    for (unsigned i = 0; i < HISTORY_RUNS && i < history->runs; i++) {
        uint64_t run = history->runs_ns[i];
        forecast.least_ns = ns_least(run, forecast.least_ns);
        forecast.most_ns = run > forecast.most_ns ? run : forecast.most_ns;
    }
    return forecast;
}

static inline void history_ran(struct history *history, uint64_t run_ns)
{
    history->runs_ns[history->runs++ % HISTORY_RUNS] = run_ns;
    history->refusals = 0;
}

static inline void history_refused(struct history *history, uint64_t now)
{
    if (history->refusals++ == 0)
        history->first_refusal = now;
    uint64_t lasted = now - history->first_refusal;
    if (history->refusals >= FORGET_REFUSALS && lasted >= FORGET_NS &&
        lasted / FORGET_RUNS >= history_forecast(history).least_ns)
        *history = (struct history){0};
}

#endif
