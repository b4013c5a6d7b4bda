/* A graph as workers see it. */
#ifndef KERNELS_ADJACENCY_H
#define KERNELS_ADJACENCY_H

#include "kernels/worker/portable.h"

/* A search counts a level's vertices and arcs in one word. */
enum { ARC_BITS = 33 };

enum { LEADS = 4, NO_VERTEX = -1, MORE_VERTICES = -2 };

/*
 * The start of a vertex's list, which takes one load and no offsets. A list of up to LEADS is all here, and
 * NO_VERTEX fills the places after it. Of a longer one the first LEADS - 1 are here, and then MORE_VERTICES.
 */
struct leads {
    alignas(16) int32_t vertex[LEADS];
};

/*
 * Each vertex's neighbours in one direction, without repeats or loops. A list starts with the LEADS - 1 that
 * have the most arcs, since a search tends to reach those first. The rest rise.
 */
struct adjacency {
    const int64_t *offsets; /* one more than the vertices */
    const int32_t *neighbours;
    const struct leads *leads;
};

#endif
