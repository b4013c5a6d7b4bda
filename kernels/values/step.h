/*
 * set_values, permute and entries: values move into a matrix, between two, or out of one. They share their
 * tiles, which take the entries in the order in which they were given.
 */
#ifndef KERNELS_VALUES_STEP_H
#define KERNELS_VALUES_STEP_H

#include "kernels/worker/step.h"

enum { VALUES_TILE = 2048 }; /* entries, at most */

/* Entry k's value is at slots[k], or without those at k. */
struct value_places {
    void *values;
    const int64_t *slots;
};

struct values_params {
    struct value_places to, from;
    uint64_t count;
    uint32_t tile;     /* entries */
    uint32_t size;     /* of a value */
    uint64_t *version; /* of the matrix that changes, or NULL */
    /* The rows and the columns, each where it is wanted. */
    struct {
        int32_t *to;
        const int32_t *from;
    } indices[2];
};

PORTABLE uint64_t value_place(struct value_places places, uint64_t entry)
{
    return places.slots ? (uint64_t)places.slots[entry] : entry;
}

#define set_values_next only_phase
#define permute_next only_phase
#define entries_next only_phase

#endif
