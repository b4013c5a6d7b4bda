/*
 * axpy and dot. They share their tiles, since neighbours in a chain join: a tile then does each axpy in turn
 * on its elements, and then each dot. A GPU thread loads what all the axpys read at once, so of what they
 * write they may read only one vector, which it keeps in registers.
 */
#ifndef KERNELS_VECTOR_STEP_H
#define KERNELS_VECTOR_STEP_H

#include "kernels/sums/step.h"

enum { MOST_AXPYS = 3 };

struct axpy {
    alignas(16) const char *x;
    char *y;
    double alpha, beta;
};

struct dot {
    alignas(16) const char *x;
    const char *y;
};

/* A step has a set of these for each axpy, and after those for each dot. */
enum { VECTOR_THERE = 1, VECTOR_WEIGHED = 2, VECTOR_KEPT_X = 4, VECTOR_KEPT_Y = 8, VECTOR_TRAIT_BITS = 4 };

enum { VECTOR_ALL = 0x11111 }; /* times a trait, that of each operation */

struct vector_params {
    struct axpy axpys[MOST_AXPYS];
    struct dot dots[SUMS];
    const char *d;    /* the weights, or NULL */
    struct sum *sums; /* NULL without dots */
    uint64_t bytes;
    uint32_t tile_bytes, tiles;
    uint32_t traits; /* for an axpy, VECTOR_KEPT_Y says that its y is the vector that is kept */
    bool single, remote;
    bool backwards; /* it begins where the step before ended, which is still in the cache */
};

/* Dots count on from MOST_AXPYS. */
PORTABLE bool vector_has(uint32_t traits, unsigned operation, unsigned trait)
{
    return traits & trait << operation * VECTOR_TRAIT_BITS;
}

PORTABLE uint32_t vector_stretch(const struct vector_params *vector, uint32_t tile)
{
    return vector->backwards ? vector->tiles - 1 - tile : tile;
}

PORTABLE struct phase dot_next(const void *params, uint32_t finished, uint64_t *results)
{
    const struct vector_params *vector = (const struct vector_params *)params;
    return sums_next(vector->sums, vector->tiles, finished, results);
}

#endif
