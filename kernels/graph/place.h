/* Putting a graph's lists into device memory, in the form of adjacency.h. */
#ifndef KERNELS_GRAPH_PLACE_H
#define KERNELS_GRAPH_PLACE_H

#include "kernels/graph/graph.h"
#include "kernels/graph/lists.h"

/* Sets the graph's arcs and adjacencies. The lists no longer rise afterwards. */
lk_status graph_place_lists(struct maker *maker, struct lists *lists, struct graph *graph);

#endif
