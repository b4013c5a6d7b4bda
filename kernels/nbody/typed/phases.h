/* Which tile does what, in the precision `real`. */
#include "kernels/nbody/typed/motion.h"

#ifdef __CUDACC__
#include "kernels/nbody/typed/pull.cuh"
#else
#include "kernels/nbody/typed/pull.h"
#endif

TEAM void load(const struct nbody_params *nbody, uint32_t tile)
{
    uint32_t first = tile * NBODY_COPY_TILE;
    EACH (body, first, first + tile_share(nbody->count, NBODY_COPY_TILE, tile)) {
        const real *row = FAR_AT(const real, nbody->bodies, (size_t)body *LK_BODY_LENGTH);
        struct point place = {row[0], row[1], row[2], row[6]}, velocity = {row[3], row[4], row[5], 0};
        side_of(nbody, 0)[body] = advanced(place, velocity, (real)nbody->dt / 2);
        FAR(struct point, nbody->velocities)[body] = velocity;
    }
}

/* By elements, the masses too, so that a shared buffer is written in whole lines. */
TEAM void store(const struct nbody_params *nbody, uint32_t tile)
{
    uint32_t first = tile * NBODY_COPY_TILE, count = tile_share(nbody->count, NBODY_COPY_TILE, tile);
    EACH (element, first * LK_BODY_LENGTH, (first + count) * LK_BODY_LENGTH) {
        uint32_t body = element / LK_BODY_LENGTH, column = element % LK_BODY_LENGTH;
        const void *points = column / 3 == 1 ? nbody->velocities : nbody->sides[nbody->steps % 2];
        FAR(real, nbody->bodies)[element] = FAR(const real, points)[4 * body + (column < 6 ? column % 3 : 3)];
    }
}

TEAM void gather(const struct nbody_params *nbody, uint32_t step, uint32_t tile)
{
    uint32_t first = tile << nbody->block_bits;
    EACH (body, first, first + tile_share(nbody->count, 1U << nbody->block_bits, tile)) {
        struct point sum = {0, 0, 0, 0};
        UNROLL_4
        for (uint32_t layer = 0; layer < nbody->layer_count; layer++)
            sum = sum_of(sum, FAR(const struct point, nbody->layers)[layer * nbody->count + body]);
        kick(nbody, step, body, side_of(nbody, step)[body], FAR(const struct point, nbody->velocities)[body],
             sum);
    }
}

TEAM void run_tile(const struct nbody_params *nbody, uint32_t phase, uint32_t tile, void *arena)
{
    if (phase < PHASE_INNER) {
        phase == NBODY_LOAD ? load(nbody, tile) : store(nbody, tile);
        return;
    }
    struct split moment = divide(phase - PHASE_INNER, &nbody->phases);
    if (nbody_gathers(nbody, moment.remainder)) {
        gather(nbody, moment.quotient, tile);
        return;
    }
    uint32_t step = moment.quotient * nbody->burst, end = lesser(step + nbody->burst, nbody->steps);
    NO_UNROLL
    for (; step < end; step++)
        pull_tile(nbody, step, moment.remainder, tile, arena);
}
