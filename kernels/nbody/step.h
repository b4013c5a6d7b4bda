/*
 * nbody: leapfrog steps under all-pairs gravity. The first phase copies the bodies in and drifts them half a
 * step, and the last copies them out. The points between lie on two sides, and a step goes from one to the
 * other.
 *
 * A tile sums the pull of a chunk of sources on a block of targets. With few bodies the chunk has them all,
 * and the tile also kicks and drifts its targets. With more, a step is rounds of tiles that each add to one
 * of a few layers of sums, and then a phase that adds the layers up, kicks and drifts.
 */
#ifndef KERNELS_NBODY_STEP_H
#define KERNELS_NBODY_STEP_H

#include "kernels/worker/divisor.h"
#include "kernels/worker/series.h"
#include "kernels/worker/step.h"

enum {
    NBODY_COPY_TILE = 256, /* bodies */
    NBODY_LEAST_BLOCK = 8,
    NBODY_MOST_CPU_BLOCK = 64,
    /* Of one coordinate of a GPU thread's targets. More would share each source's load, but spill. */
    NBODY_THREAD_BYTES = 8,
};

struct nbody_params {
    void *bodies;
    void *sides[2], *velocities, *layers; /* of points; the last is NULL if tiles kick */
    double dt, softening, gravity;
    uint32_t count, steps;
    uint32_t chunk, layer_count;
    uint32_t burst;                /* the steps in a phase, which are several only if it has one tile */
    uint32_t inner_phases;         /* in all */
    uint32_t series;               /* how many of them open together */
    struct divisor blocks, phases; /* the second counts those of a burst */
    uint16_t threads;              /* of a GPU tile, that have targets */
    uint8_t block_bits, lane_bits; /* the second is of the threads that share their targets */
    bool single;
};

/* The ids of the other phases count from PHASE_INNER. */
enum { NBODY_LOAD, NBODY_STORE };

/* Whether that phase of a step adds the layers up. */
PORTABLE bool nbody_gathers(const struct nbody_params *nbody, uint32_t round)
{
    return nbody->layers && round + 1 == nbody->phases.value;
}

PORTABLE struct phase nbody_next(const void *params, uint32_t finished, uint64_t *results)
{
    (void)results;
    const struct nbody_params *nbody = (const struct nbody_params *)params;
    uint32_t next = finished == NBODY_LOAD ? 0 : finished - PHASE_INNER + 1;
    if (finished == NBODY_STORE || !nbody->count)
        return phase_of(0, 0);
    if (next == nbody->inner_phases)
        return phase_of(NBODY_STORE, (nbody->count + NBODY_COPY_TILE - 1) / NBODY_COPY_TILE);
    uint32_t left = nbody->inner_phases - next;
    if (nbody->series > 1)
        return phase_of(PHASE_INNER + next,
                        nbody->blocks.value * (left < nbody->series ? left : nbody->series));
    bool gathers = nbody_gathers(nbody, divide(next, &nbody->phases).remainder);
    return phase_of(PHASE_INNER + next, nbody->blocks.value * (gathers ? 1 : nbody->layer_count));
}

PORTABLE struct location nbody_locate(const struct nbody_params *nbody, struct location at)
{
    if (at.phase >= PHASE_INNER) {
        struct split split = divide(at.tile, &nbody->blocks);
        at.phase += split.quotient;
        at.tile = split.remainder;
    }
    return at;
}

#endif
