/* What a job asks of memory and PCIe, and how a guard holds that back. */
#ifndef DAEMON_TRAFFIC_H
#define DAEMON_TRAFFIC_H

#include <stddef.h>
#include <stdint.h>

enum traffic { TRAFFIC_LIGHT, TRAFFIC_MEMORY, TRAFFIC_BUS };

/* A job with less than this is over in about the time that a guard needs to take hold. */
enum { HEAVY_NEAR_BYTES = 8 << 20, HEAVY_FAR_BYTES = 256 << 10 };

/* `near` is the workers' own memory, and `far` what they reach over the bus. */
static inline enum traffic traffic_of(size_t near_bytes, size_t far_bytes)
{
    /* The bus is some 50 times slower, so that is where a job with both spends its time. */
    if (far_bytes > HEAVY_FAR_BYTES && far_bytes > near_bytes / 64)
        return TRAFFIC_BUS;
    return near_bytes > HEAVY_NEAR_BYTES ? TRAFFIC_MEMORY : TRAFFIC_LIGHT;
}

/* Traffic on the bus is paced while any partition has a guard. All that is heavy pauses around its jobs. */
enum guard_state { GUARD_NONE, GUARD_PACING, GUARD_PAUSING };

/* The times are 0 where the dispatcher cannot keep to them. */
struct guard_tuning {
    unsigned bus_workers; /* of one partition, on such a job, while it is paced */
    uint64_t lead_ns;     /* a pause begins so long before a periodic job is due */
    uint64_t home_ns;     /* and its partition stops lending so long before */
    uint64_t way_ns;      /* a job that is on time has ended so long after its run would have */
};

#endif
