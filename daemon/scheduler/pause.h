/* Whether guarded partitions pause their neighbours just now. */
#ifndef DAEMON_PAUSE_H
#define DAEMON_PAUSE_H

#include "daemon/scheduler/scheduler.h"

/* Sets the scheduler's `guard`, and lowers its `next_tick`. True if the state has changed. */
bool pause_update(struct scheduler *scheduler, uint64_t now);

#endif
