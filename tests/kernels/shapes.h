/* Graphs whose frontiers lie on both sides of the sizes at which a search changes its mode. */
#ifndef TESTS_SHAPES_H
#define TESTS_SHAPES_H

#include "tests/kernels/arcs.h"

struct shape {
    const char *name;
    void (*build)(struct arcs *arcs);
};

extern const struct shape shapes[];
extern const unsigned shape_count;

/* Gives each vertex of the last level a successor, in a new level of `width`. */
void add_level(struct arcs *arcs, int32_t *last_width, int32_t width);

/* A search of it goes through every mode, and back to thin. */
void clusters_on_a_string(struct arcs *arcs);

#endif
