#include "daemon/server/ration.h"

#include <sys/param.h>

#include "daemon/server/turns.h"

/* These fit a turn however they were sent. */
enum { LEAST_BYTES = 16 };

size_t ration_revise(struct ration *ration, size_t most, size_t got, uint64_t took_ns)
{
    took_ns = MAX(took_ns, 1);
    if (!ration->quickest_ns || took_ns < ration->quickest_ns)
        ration->quickest_ns = took_ns;
    /* Where a system call alone takes about a turn, smaller reads would gain nothing. */
    uint64_t allowed_ns = MAX(SERVER_TURN_NS, 2 * ration->quickest_ns);
    return took_ns > allowed_ns || got == most ? MAX(got * allowed_ns / took_ns, LEAST_BYTES) : most;
}
