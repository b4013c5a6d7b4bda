/* Gives freed memory back to the system. free() alone gives back no page that lies below one in use. */
#ifndef DAEMON_TRIMMING_H
#define DAEMON_TRIMMING_H

#include <malloc.h>
#include <stdbool.h>
#include <uv.h>

struct server;

/* Starts as zeros. */
struct trimming {
    uv_work_t work;
    bool under_way;
    uint64_t batches, connections; /* at the last look */
    uint64_t first_ms, last_ms;    /* when looks since the last trim found a change; 0 if none did */
    bool has_large_streams;        /* may have. Otherwise the connections are not looked at */
    uint64_t shed_ms;              /* when they last were */
};

/*
 * Larger allocations get mappings of their own, and a heap keeps no more than this at its end. glibc would
 * raise both as it sees large blocks freed, up to 64 MiB for each thread. A buffer's piece stays below.
 */
enum { HEAP_KEEPS = 2 << 20 };

static inline void trimming_tune_heap(void)
{
    mallopt(M_MMAP_THRESHOLD, HEAP_KEEPS);
    mallopt(M_TRIM_THRESHOLD, HEAP_KEEPS);
    /* No fast bins. A trim would merge them into the end of a thread's heap, which only free() shortens. */
    mallopt(M_MXFAST, 0);
}

/* Tunes the heap, and has what the start left in it trimmed. */
void trimming_start(struct server *server);

/*
 * Call now and then. Frees the large buffers that connections no longer need, and has the heap trimmed some
 * time after those, objects or connections have gone.
 */
void trimming_tend(struct server *server);

#endif
