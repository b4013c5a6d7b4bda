/* What lkabuse's commands share. A process that meets an error or a wrong answer dies, and so the run fails.
 */
#ifndef ABUSE_ABUSE_H
#define ABUSE_ABUSE_H

#include <assert.h>
#include <stdlib.h>

#include "bench/daemon.h"

/* Faults that the soak can commit itself, to show that it would notice them. */
enum sabotage { NO_SABOTAGE, WRONG_ANSWER, LOST_JOB, DOUBLED_JOB, LEAK };

struct options {
    bool gpu, untimed;
    uint64_t seed, jobs, clients, kills, sms; /* no `sms` asks for the command's default */
    double seconds;                           /* 0 unless it was given */
    double patience_us;
    enum sabotage sabotage;
    unsigned manners; /* a bit for each rude client that was named */
};

/* Each says whether lkd passed. */
bool soak(const struct options *options);
bool rude(const struct options *options);
bool kinds(const struct options *options);

/* Below `choices`. Each process has a sequence of its own, which follows from the seed. */
static inline unsigned pick(size_t choices)
{
    assert(choices > 0);
    return (unsigned)((size_t)random() % choices);
}

static inline bool one_in(size_t choices)
{
    return pick(choices) == 0;
}

#define COUNT(array) (sizeof(array) / sizeof *(array))

#endif
