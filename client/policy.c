/* Policies. */
#include <stdio.h>
#include <stdlib.h>

#include "client/client.h"

/* Covers the jobs for which a wake-up, at tens of microseconds, would matter. */
enum { DEFAULT_SPIN_US = 200 };

lk_policy lk_policy_default(void)
{
    return lk_on_partition((lk_policy){.spin_us = DEFAULT_SPIN_US}, secure_getenv("LK_PARTITION"));
}

lk_policy policy_without_limits(lk_policy policy)
{
    policy.deadline_us = policy.time_limit_us = 0;
    policy.refuse_late = false;
    return policy;
}

lk_policy lk_on_partition(lk_policy policy, const char *name)
{
    snprintf(policy.partition, sizeof policy.partition, "%s", name && *name ? name : "shared");
    return policy;
}

lk_policy lk_with_deadline_us(lk_policy policy, double deadline_us)
{
    policy.deadline_us = deadline_us;
    return policy;
}

lk_policy lk_with_priority(lk_policy policy, int priority)
{
    policy.priority = priority;
    return policy;
}

lk_policy lk_refusing_late(lk_policy policy)
{
    policy.refuse_late = true;
    return policy;
}

lk_policy lk_with_time_limit_us(lk_policy policy, double time_limit_us)
{
    policy.time_limit_us = time_limit_us;
    return policy;
}

lk_policy lk_with_spin_us(lk_policy policy, double spin_us)
{
    policy.spin_us = spin_us;
    return policy;
}

lk_policy lk_with_name(lk_policy policy, const char *name)
{
    snprintf(policy.name, sizeof policy.name, "%s", name ? name : "");
    return policy;
}

/* Making the plan refuses too many axes. */
static void copy_axes(int64_t *to, const int64_t *from, unsigned axes)
{
    for (unsigned axis = 0; axis < LK_MAX_AXES; axis++)
        to[axis] = from && axis < axes ? from[axis] : 0;
}

lk_policy lk_with_range(lk_policy policy, unsigned axes, const int64_t *begin, const int64_t *end)
{
    policy.axes = axes;
    copy_axes(policy.begin, begin, axes);
    copy_axes(policy.end, end, axes);
    return policy;
}

lk_policy lk_with_tiling(lk_policy policy, unsigned axes, const int64_t *tile)
{
    policy.tiled_axes = axes;
    copy_axes(policy.tile, tile, axes);
    return policy;
}
