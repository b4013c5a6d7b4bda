/* What the server and the dispatcher send each other, and the list that carries it without a lock. */
#ifndef DAEMON_ERRAND_H
#define DAEMON_ERRAND_H

#include <stdatomic.h>
#include <stdbool.h>

#include "daemon/container.h"

/* Lives inside the thing that it is about, so sending one cannot fail. */
struct errand {
    struct errand *next;
    /* On the dispatcher's thread. It does a few microseconds of work, and with false is called again for
     * more. */
    bool (*act)(struct errand *errand);
    void (*returned)(struct errand *errand); /* on the server's, if and when it comes back */
};

typedef _Atomic(struct errand *) errand_list;

static inline void errand_push(errand_list *list, struct errand *errand)
{
    errand->next = atomic_load_explicit(list, memory_order_relaxed);
    /* Release: what the errand is about comes before it. Pairs with the acquire in errand_take_all(). */
    while (!atomic_compare_exchange_weak_explicit(list, &errand->next, errand, memory_order_release,
                                                  memory_order_relaxed))
        ;
}

/* Empties the list, and gives its errands oldest first. */
static inline struct errand *errand_take_all(errand_list *list)
{
    if (!atomic_load_explicit(list, memory_order_relaxed))
        return NULL;
    struct errand *newest = atomic_exchange_explicit(list, NULL, memory_order_acquire), *oldest = NULL;
    while (newest) {
        struct errand *errand = newest;
        newest = errand->next;
        errand->next = oldest;
        oldest = errand;
    }
    return oldest;
}

#endif
