#include "daemon/scheduler/guard.h"

uint64_t duty_update(struct duty *duty, bool wanted, uint64_t now)
{
    enum { MOST_DEBT_TO_BEGIN = MOST_CREDIT_NS - LEAST_CREDIT_NS };
    uint64_t passed = now - duty->charged;
    duty->charged = now;
    if (duty->pausing) {
        duty->debt_ns += passed;
        duty->paused_ns += passed;
    } else {
        duty->debt_ns -= ns_least(passed, duty->debt_ns);
    }
    duty->pausing =
        wanted && (duty->pausing ? duty->debt_ns < MOST_CREDIT_NS : duty->debt_ns <= MOST_DEBT_TO_BEGIN);
    if (!wanted)
        return NEVER;
    return now + (duty->pausing ? MOST_CREDIT_NS - duty->debt_ns : duty->debt_ns - MOST_DEBT_TO_BEGIN);
}

void cadence_note(struct cadence *cadence, uint64_t now)
{
    uint64_t gap = now - cadence->last_start;
    if (ns_apart(gap, cadence->last_gap_ns) <= STEADY_NS) {
        cadence->period_ns = (gap + cadence->last_gap_ns) / 2;
        cadence->strays = 0;
    } else if (++cadence->strays > MOST_STRAYS) {
        cadence->period_ns = 0;
    }
    /* After a late job, one kind of loop is back on its old beat, and another keeps the new. Take the sooner.
     */
    uint64_t old_beat = cadence->last_start + 2 * cadence->period_ns, new_beat = now + cadence->period_ns;
    cadence->expected = !cadence->period_ns ? 0 : old_beat > now ? ns_least(old_beat, new_beat) : new_beat;
    cadence->last_start = now;
    cadence->last_gap_ns = gap;
}

bool is_between(uint64_t begin, uint64_t end, uint64_t now, uint64_t *next)
{
    if (now >= end || begin >= end)
        return false;
    *next = ns_least(*next, now >= begin ? end : begin);
    return now >= begin;
}

bool cadence_is_near(const struct cadence *cadence, uint64_t before_ns, uint64_t after_ns, uint64_t now,
                     uint64_t *next)
{
    uint64_t expected = cadence->expected;
    return expected && before_ns &&
           is_between(expected - ns_least(before_ns, expected), expected + after_ns, now, next);
}
