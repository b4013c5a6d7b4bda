/* Arcs between any 64-bit ids, and the graph whose vertices are those ids in rising order. */
#ifndef FORMATS_IDS_H
#define FORMATS_IDS_H

#include "client/formats/input.h"

/* Ids are looked up in batches, so that their cache misses overlap. */
enum { IDS_BATCH = 256 };

/* Starts zeroed. */
struct ids {
    bool hashed;       /* until an id needs that, the arcs hold the ids themselves */
    uint64_t greatest; /* of those */
    uint64_t *seen;    /* in the order of their first use */
    size_t count, capacity;
    uint32_t *slots; /* a hash table of 1 + the place in `seen`. uthash would take 56 bytes more for each */
    size_t mask;
    struct entries arcs; /* between places in `seen`, once hashed */
    uint64_t batch[IDS_BATCH];
    size_t waiting;
};

bool ids_add_arc(struct input *input, struct ids *ids, uint64_t from, uint64_t to);

/* Needs at least one arc. `are_signed` says how the ids are ordered. */
bool ids_to_graph(struct input *input, struct ids *ids, bool are_signed, struct digraph *graph);

void ids_free(struct ids *ids);

#endif
