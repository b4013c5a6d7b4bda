#include "daemon/scheduler/pause.h"

#include <stdatomic.h>

#include "daemon/container.h"

/*
 * Neighbours need a few microseconds to get going again, and a job's last few are its way back. So the pause
 * is lifted when the partition's only job should have ended, and comes back if that has not.
 */
static bool is_ending(struct scheduler *scheduler, const struct rota *rota, uint64_t now)
{
    const struct queue *queue = container_of(rota->turns, struct queue, entrant);
    uint64_t end = ns_after(now - rota_led_ns(rota, rota->turns, now), queue->tickets->forecast.most_ns);
    return !rota->turns->next && !queue->tickets->next &&
           is_between(end, ns_after(end, scheduler->tuning.way_ns), now, &scheduler->next_tick);
}

static bool wants_quiet(struct scheduler *scheduler, const struct partition_state *state, uint64_t now)
{
    if (state->rota.turns)
        return !is_ending(scheduler, &state->rota, now);
    return cadence_is_near(&state->cadence, scheduler->tuning.lead_ns, STEADY_NS, now, &scheduler->next_tick);
}

bool pause_update(struct scheduler *scheduler, uint64_t now)
{
    bool wanted = false;
    for (unsigned index = 0; scheduler->guarded && index < scheduler->partitions_end; index++)
        wanted |= scheduler->partitions[index].terms.guard &&
                  wants_quiet(scheduler, &scheduler->partitions[index], now);
    scheduler->next_tick = ns_least(scheduler->next_tick, duty_update(&scheduler->duty, wanted, now));
    enum guard_state guard = !scheduler->guarded       ? GUARD_NONE
                             : scheduler->duty.pausing ? GUARD_PAUSING
                                                       : GUARD_PACING;
    if (guard == scheduler->guard)
        return false;
    scheduler->guard = guard;
    scheduler->sink.guard(scheduler->sink.context, guard);
    atomic_store_explicit(&scheduler->paused_ns, scheduler->duty.paused_ns, memory_order_relaxed);
    return true;
}
