/* Carries the scheduler's decisions to the workers, who are first brought back if they are away. */
#ifndef DAEMON_SINK_H
#define DAEMON_SINK_H

#include "daemon/scheduler/dispatcher.h"

struct scheduler_sink sink_of(struct dispatcher *dispatcher);

#endif
