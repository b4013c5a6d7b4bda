/* When the workers are on the card: they leave it when idle, and before its time limit on kernels strikes. */
#ifndef DAEMON_PRESENCE_H
#define DAEMON_PRESENCE_H

#include "daemon/backend/backend.h"

struct presence {
    struct backend *backend;
    uint64_t idle_ns, lease_ns; /* either may be NEVER */
    uint64_t launched, last_needed;
    struct cause failure; /* of a launch. There is no other after it */

    /* Any thread may read these. */
    _Atomic bool resident;
    _Atomic uint64_t launches;
};

/* Starts the workers if they are away. False if they cannot be. */
bool presence_need(struct presence *presence, uint64_t now);

/* Stops the workers, or stops and starts them, if it is time to. Returns when to call it next. */
uint64_t presence_tend(struct presence *presence, bool busy, bool may_idle, uint64_t now);

#endif
