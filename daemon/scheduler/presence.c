#include "daemon/scheduler/presence.h"

#include "protocol/clock.h"

static void launch(struct presence *presence)
{
    bool started = presence->backend->ops->start(presence->backend, &presence->failure) == LK_OK;
    presence->launched = clock_ns();
    presence->launches += started;
    presence->resident = started;
}

bool presence_need(struct presence *presence, uint64_t now)
{
    presence->last_needed = now;
    if (!presence->resident && presence->failure.status == LK_OK)
        launch(presence);
    return presence->resident;
}

uint64_t presence_tend(struct presence *presence, bool busy, bool may_idle, uint64_t now)
{
    if (!presence->resident)
        return NEVER;
    bool needed = busy || !may_idle;
    if (needed)
        presence->last_needed = now;
    uint64_t idle_at = needed ? NEVER : ns_after(presence->last_needed, presence->idle_ns);
    /* From half of the lease on, a gap between jobs is the better moment. */
    uint64_t renew_at = ns_after(presence->launched, busy ? presence->lease_ns : presence->lease_ns / 2);
    if (now < ns_least(idle_at, renew_at))
        return ns_least(idle_at, renew_at);

    presence->backend->ops->stop(presence->backend);
    if (now < idle_at)
        launch(presence);
    else
        presence->resident = false;
    return now;
}
