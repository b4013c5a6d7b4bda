/* Wakes the dispatcher from other threads, with a system call only when it sleeps. */
#ifndef DAEMON_DOORBELL_H
#define DAEMON_DOORBELL_H

#include <stdatomic.h>
#include <sys/eventfd.h>

struct doorbell {
    _Atomic uint32_t sleeps; /* set with ring_doze() */
    int fd;                  /* an eventfd */
};

static inline void doorbell_ring(struct doorbell *bell)
{
    /* Orders the news before the look at the flag. Pairs with the fence in ring_doze(). */
    atomic_thread_fence(memory_order_seq_cst);
    if (atomic_load_explicit(&bell->sleeps, memory_order_relaxed) && atomic_exchange(&bell->sleeps, 0))
        eventfd_write(bell->fd, 1);
}

#endif
