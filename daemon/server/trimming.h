/* Gives freed memory back to the system. free() alone gives back no page that lies below one in use. */
#ifndef DAEMON_TRIMMING_H
#define DAEMON_TRIMMING_H

#include <stdbool.h>
#include <uv.h>

struct server;

/* Starts as zeros. */
struct trimming {
    uv_work_t work;
    bool under_way;
    uint64_t batches, connections; /* at the last look */
    uint64_t first_ms, last_ms;    /* when looks since the last trim found a change; 0 if none did */
};

/* Its first trim also starts the pool's threads, since libuv aborts if it cannot when they are needed. */
void trimming_start(struct server *server);

/* Call now and then. Has the heap trimmed some time after objects or connections have gone. */
void trimming_tend(struct server *server);

#endif
