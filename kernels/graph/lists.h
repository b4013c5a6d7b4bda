/* A graph's lists of neighbours on the host. */
#ifndef KERNELS_GRAPH_LISTS_H
#define KERNELS_GRAPH_LISTS_H

#include "kernels/pattern/pattern.h"

/* Each list rises, without repeats or loops. */
struct lists {
    struct pattern out, in; /* the same arrays, if every arc has one that leads back */
};

static inline bool lists_are_directed(const struct lists *lists)
{
    return lists->out.offsets != lists->in.offsets;
}

/* Takes the arrays of `arcs` for its own. */
lk_status lists_make(struct maker *maker, const struct pattern *arcs, bool undirected, struct lists *lists);

#endif
