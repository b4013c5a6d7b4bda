/* Whether another process time-slices with lkd, from the gaps that the relay sees in its own running. */
#ifndef DAEMON_SLICING_H
#define DAEMON_SLICING_H

#include <stdint.h>

enum {
    SLICED_PERCENT = 2, /* of the time between two samples. The driver's own pauses stay below that */
    SLICED_SAMPLES = 2, /* in a row */
};
#define SLICING_SHOWN_NS UINT64_C(3000000000)

/* Starts as zeros. */
struct slicing {
    uint64_t sampled, stalled_ns;
    unsigned in_a_row;
    uint64_t shown_until;
    unsigned percent;
};

static inline void slicing_sample(struct slicing *slicing, uint64_t stalled_ns, uint64_t now)
{
    uint64_t percent = (stalled_ns - slicing->stalled_ns) * 100 / (now - slicing->sampled + 1);
    slicing->in_a_row = percent >= SLICED_PERCENT ? slicing->in_a_row + 1 : 0;
    if (slicing->in_a_row >= SLICED_SAMPLES) {
        slicing->shown_until = now + SLICING_SHOWN_NS;
        slicing->percent = percent < 100 ? (unsigned)percent : 100;
    }
    slicing->sampled = now;
    slicing->stalled_ns = stalled_ns;
}

/* The share of the card that others took lately, or 0. */
static inline unsigned slicing_percent(const struct slicing *slicing, uint64_t now)
{
    return now < slicing->shown_until ? slicing->percent : 0;
}

#endif
