/* How a partition's jobs have ended, and how long they took. The dispatcher counts, and any thread may read.
 */
#ifndef DAEMON_METER_H
#define DAEMON_METER_H

#include "daemon/counter.h"
#include "protocol/lk_codes.h"

enum ending {
    ENDED_DONE,
    ENDED_LATE,
    ENDED_REFUSED,
    ENDED_CANCELLED,
    ENDED_TIMED_OUT,
    ENDED_REJECTED,
    ENDINGS
};

/*
 * Latencies count in sixteenths of a microsecond, and each doubling has 16 buckets. So a percentile is good
 * to 6%, and each power of two of microseconds is a bound.
 */
enum { METER_STEPS = 16, METER_BUCKETS = 32 * METER_STEPS };

struct meter {
    _Atomic uint64_t ended[ENDINGS], sum_ns, buckets[METER_BUCKETS];
};

/* The longest time in the bucket. The last also takes all that is longer. */
static inline uint64_t meter_bound_ns(unsigned bucket)
{
    unsigned shift = bucket < 2 * METER_STEPS ? 0 : bucket / METER_STEPS - 1;
    return ((uint64_t)(bucket + 1 - shift * METER_STEPS) << shift) * 1000 / METER_STEPS;
}

static inline unsigned meter_bucket(uint64_t ns)
{
    if (ns > meter_bound_ns(METER_BUCKETS - 1))
        return METER_BUCKETS - 1;
    /* As in a floating-point number: an exponent, and the bits after the leading one. */
    uint64_t steps = ns ? (ns * METER_STEPS - 1) / 1000 : 0;
    unsigned shift =
        steps < 2 * METER_STEPS ? 0 : (unsigned)(__builtin_clzll(METER_STEPS) - __builtin_clzll(steps));
    return shift * METER_STEPS + (unsigned)(steps >> shift);
}

static inline enum ending ending_of(lk_status status)
{
    switch (status) {
    case LK_OK:
    case LK_NOT_CONVERGED:
    case LK_BREAKDOWN:
        return ENDED_DONE;
    case LK_LATE:
        return ENDED_LATE;
    case LK_REFUSED:
        return ENDED_REFUSED;
    case LK_CANCELLED:
    case LK_ERR_DISCONNECTED:
        return ENDED_CANCELLED;
    case LK_TIMED_OUT:
        return ENDED_TIMED_OUT;
    default:
        return ENDED_REJECTED;
    }
}

static inline void meter_count(struct meter *meter, lk_status status, uint64_t total_ns)
{
    enum ending ending = ending_of(status);
    counter_add(&meter->ended[ending], 1);
    if (ending > ENDED_LATE)
        return;
    counter_add(&meter->sum_ns, (int64_t)total_ns);
    counter_add(&meter->buckets[meter_bucket(total_ns)], 1);
}

static inline void meter_clear(struct meter *meter)
{
    for (unsigned i = 0; i < ENDINGS; i++)
        atomic_store_explicit(&meter->ended[i], 0, memory_order_relaxed);
    atomic_store_explicit(&meter->sum_ns, 0, memory_order_relaxed);
    for (unsigned i = 0; i < METER_BUCKETS; i++)
        atomic_store_explicit(&meter->buckets[i], 0, memory_order_relaxed);
}

#endif
