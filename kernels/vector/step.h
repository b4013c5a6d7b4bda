/*
 * axpy and dot. They share their tiles, since neighbours in a chain join: a tile then does each axpy in turn
 * on its elements, and then each dot.
 */
#ifndef KERNELS_VECTOR_STEP_H
#define KERNELS_VECTOR_STEP_H

#include "kernels/sums/step.h"

enum {
    /* Elements. Vectors up to SHORT_VECTOR have the smaller tile, which spreads them over more workers. A
     * dot's tile depends on nothing but its length, since it decides the sum's bits. */
    VECTOR_TILE = 4096,
    SHORT_VECTOR_TILE = 2048,
    SHORT_VECTOR = SUMS_IN_NEXT * SHORT_VECTOR_TILE,
    REMOTE_VECTOR_TILE = 1024,
    MOST_AXPYS = 3,
};

/* In both, `d` may be NULL for ones. */
struct axpy {
    const void *x, *d;
    void *y;
    double alpha, beta;
};

struct dot {
    const void *x, *d, *y;
};

struct vector_params {
    struct axpy axpys[MOST_AXPYS];
    struct dot dots[SUMS];
    struct sum *sums; /* NULL without dots */
    uint64_t length;
    uint32_t tile, tiles;
    uint8_t axpy_count, dot_count;
    bool single, remote;
};

PORTABLE struct phase dot_next(const void *params, uint32_t finished, uint64_t *results)
{
    const struct vector_params *vector = (const struct vector_params *)params;
    return sums_next(vector->sums, vector->tiles, finished, results);
}

#endif
