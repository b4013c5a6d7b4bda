/*
 * Finds the least size that will do. It doubles from 1 and then bisects, since a small job may well be slower
 * on the most SMs than on a few. Start it as {.most = N}.
 */
#ifndef LKCTL_SEARCH_H
#define LKCTL_SEARCH_H

#include <stdbool.h>

struct search {
    unsigned most;
    unsigned too_few, enough; /* the nearest sizes tried on either side; 0 while there is none */
};

/* The size to try, or 0 when `enough` is the answer. */
static inline unsigned search_next(const struct search *search)
{
    if (search->enough)
        return search->enough - search->too_few > 1 ? (search->too_few + search->enough) / 2 : 0;
    if (search->too_few >= search->most)
        return 0;
    unsigned doubled = search->too_few ? 2 * search->too_few : 1;
    return doubled < search->most ? doubled : search->most;
}

static inline void search_record(struct search *search, unsigned size, bool will_do)
{
    *(will_do ? &search->enough : &search->too_few) = size;
}

#endif
