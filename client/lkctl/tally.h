/* What `latency` remembers of any number of jobs, in fixed memory. Start it as zeros. */
#ifndef LKCTL_TALLY_H
#define LKCTL_TALLY_H

#include <stdbool.h>

#include "client/lkctl/histogram.h"
#include "lk_codes.h"

/* The stretches of a job's time, one after another from when it was due. */
enum part {
    PART_BEHIND,  /* the job before it had not come back */
    PART_RELEASE, /* lkctl was free to send it, and had not */
    PART_QUEUE,
    PART_RUN,
    PART_REST,   /* of the daemon's total */
    PART_NOTICE, /* the daemon had the result, and lkctl had not seen it */
    PART_COUNT
};

struct sample {
    int64_t number, due_ns; /* both from the start of the run */
    int64_t parts_ns[PART_COUNT];
    lk_status status;
};

enum { WORST_KEPT = 10 };

struct tally {
    struct histogram times; /* without refused jobs, whose quick answer is no result */
    int64_t jobs, missed, refused, timed_out, cancelled;
    int64_t missed_in[PART_COUNT]; /* the misses that ran, by their longest part */
    /* Ranked without PART_BEHIND, or the jobs behind one stall would crowd out every other stall. */
    struct sample worst[WORST_KEPT];
    int worst_count;
};

int64_t sample_ns(const struct sample *sample);

/* A job misses if it takes longer than `limit_ns`, unless that is 0, or does not end as LK_OK. */
void tally_add(struct tally *tally, const struct sample *sample, int64_t limit_ns);

#endif
