/* A neighbour's progress, which another thread or process reads. */
#ifndef BENCH_TALLY_H
#define BENCH_TALLY_H

#include "protocol/clock.h"

/* Both parts of a mark wrap around: the time after 12 days. */
enum { TALLY_ROUND_BITS = 24, TALLY_ROUND_MASK = (1 << TALLY_ROUND_BITS) - 1 };

struct tally {
    uint64_t mark; /* when the last round ended, in us, above the number of rounds: one word, so they agree */
    double worth;  /* of a round, in jobs or GB. Set before the first is counted */
};

/* 0 until a round has ended. Acquire: pairs with tally_count(), for all that was set up before it. */
static inline uint64_t tally_mark(const struct tally *tally)
{
    return __atomic_load_n(&tally->mark, __ATOMIC_ACQUIRE);
}

static inline void tally_count(struct tally *tally)
{
    uint64_t rounds = (tally_mark(tally) + 1) & TALLY_ROUND_MASK;
    __atomic_store_n(&tally->mark, clock_ns() / 1000 << TALLY_ROUND_BITS | rounds, __ATOMIC_RELEASE);
}

/* The worth done in a second, over the whole rounds since the mark `from`. */
static inline double tally_rate(const struct tally *tally, uint64_t from)
{
    uint64_t span = tally_mark(tally) - from, us = span >> TALLY_ROUND_BITS;
    return us ? tally->worth * (double)(span & TALLY_ROUND_MASK) * 1e6 / (double)us : 0;
}

#endif
