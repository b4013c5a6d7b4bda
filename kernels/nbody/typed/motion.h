/* What happens to one body, in the precision `real`. Both back ends compile this, once for each precision. */

/* A position and its mass; or a velocity or an acceleration, and nothing. */
struct point {
    alignas(16) real x;
    real y, z, mass;
};

/* One tile's work in one step. */
struct pull {
    uint32_t step;
    uint32_t first_target, targets, first_source, sources;
    struct point *layer; /* that it adds to, or NULL if it kicks */
    bool is_first;       /* to do so in this step */
};

TEAM struct pull pull_of(const struct nbody_params *nbody, uint32_t step, uint32_t round, uint32_t tile)
{
    struct split place = divide(tile, &nbody->blocks);
    uint32_t target = place.remainder << nbody->block_bits, count = nbody->count;
    uint32_t source = lesser((round * nbody->layer_count + place.quotient) * nbody->chunk, count);
    struct pull pull = {step,
                        target,
                        lesser(count - target, 1U << nbody->block_bits),
                        source,
                        lesser(count - source, nbody->chunk),
                        nbody->layers ? (struct point *)nbody->layers + place.quotient * count : NULL,
                        round == 0};
    return pull;
}

TEAM struct point *side_of(const struct nbody_params *nbody, uint32_t step)
{
    return FAR(struct point, nbody->sides[step % 2]);
}

/* Fused, so that the compiler cannot round it one way here and another there. */
TEAM struct point advanced(struct point from, struct point rate, real time)
{
    struct point to = {fma(rate.x, time, from.x), fma(rate.y, time, from.y), fma(rate.z, time, from.z),
                       from.mass};
    return to;
}

TEAM struct point sum_of(struct point a, struct point b)
{
    struct point sum = {a.x + b.x, a.y + b.y, a.z + b.z, 0};
    return sum;
}

/* Two steps' half drifts stay two, so that the bits are the same if a job ends between them. */
TEAM void kick(const struct nbody_params *nbody, uint32_t step, uint32_t body, struct point place,
               struct point velocity, struct point pull)
{
    real half = (real)nbody->dt / 2;
    velocity = advanced(velocity, pull, (real)(nbody->gravity * nbody->dt));
    place = advanced(place, velocity, half);
    FAR(struct point, nbody->velocities)[body] = velocity;
    side_of(nbody, step + 1)[body] = step + 1 < nbody->steps ? advanced(place, velocity, half) : place;
}

/* What the tile will need for one of its targets once it has the sum. It can be loaded early. */
TEAM struct point held_for(const struct nbody_params *nbody, const struct pull *pull, uint32_t body)
{
    struct point none = {0, 0, 0, 0};
    const struct point *held = FAR(const struct point, pull->layer ? (void *)pull->layer : nbody->velocities);
    return pull->layer && pull->is_first ? none : held[body];
}

TEAM void settle(const struct nbody_params *nbody, const struct pull *pull, uint32_t body, struct point place,
                 struct point held, struct point sum)
{
    if (pull->layer)
        FAR(struct point, pull->layer)[body] = sum_of(held, sum);
    else
        kick(nbody, pull->step, body, place, held, sum);
}

TEAM real softening_squared(const struct nbody_params *nbody)
{
    return (real)nbody->softening * (real)nbody->softening;
}
