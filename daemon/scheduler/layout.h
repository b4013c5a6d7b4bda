/* Which workers belong to which partition, and on what terms. The server decides it, and the scheduler acts.
 */
#ifndef DAEMON_LAYOUT_H
#define DAEMON_LAYOUT_H

#include "kernels/worker/board.h"

enum { SHARED_PARTITION = 0 };

struct terms {
    uint64_t serial; /* tells a partition from others that have had its index; 0 where there is none */
    unsigned workers;
    bool guard, lend, may_idle;
};

struct layout {
    unsigned workers;                  /* that exist. It never falls */
    uint8_t partition_of[MAX_WORKERS]; /* NO_PARTITION for a made-up worker that is no longer needed */
    struct terms terms[MAX_PARTITIONS];
};

#endif
