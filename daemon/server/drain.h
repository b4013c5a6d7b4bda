/* The first half of a stop: no new connections or jobs, while those under way end and their results are read.
 */
#ifndef DAEMON_DRAIN_H
#define DAEMON_DRAIN_H

#include <stdbool.h>
#include <uv.h>

#include "protocol/cause.h"

struct server;

/* Starts as zeros. Its times are the loop's, in milliseconds. */
struct drain {
    uv_timer_t timer;
    bool begun;
    uint64_t ends, last_stir, grace_ms;
    void (*drained)(void);
};

/* Calls `drained` once, within the configuration's time. A second call cuts that short. */
void drain_begin(struct server *server, void (*drained)(void));

static inline lk_status refuse_in_stop(struct cause *cause)
{
    return fail(cause, LK_ERR_DISCONNECTED, "lkd is stopping");
}

#endif
