/* The object type "graph": lists of neighbours in device memory, checked and converted once. */
#ifndef KERNELS_GRAPH_H
#define KERNELS_GRAPH_H

#include "kernels/graph/adjacency.h"
#include "kernels/worker/kind.h"

struct graph {
    uint32_t vertices;
    uint64_t arcs;            /* in the lists of one direction; below 2^ARC_BITS */
    struct adjacency out, in; /* the same lists, if every arc has one that leads back */
    const struct block *out_offsets, *out_neighbours; /* for deriving another graph */
    int64_t first_id;
    const struct block *ids; /* or NULL, and then `id_type` is LK_BYTES */
    lk_element id_type;
};

extern const struct object_type graph_type;

#endif
