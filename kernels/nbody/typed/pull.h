/* The sums of a CPU tile. It takes one source to all targets at a time, which vectorises in a fixed order. */

TEAM void pull_tile(const struct nbody_params *nbody, uint32_t step, uint32_t round, uint32_t tile,
                    void *arena)
{
    (void)arena;
    struct pull pull = pull_of(nbody, step, round, tile);
    const struct point *points = side_of(nbody, step);
    real x[NBODY_MOST_CPU_BLOCK], y[NBODY_MOST_CPU_BLOCK], z[NBODY_MOST_CPU_BLOCK],
        soft[NBODY_MOST_CPU_BLOCK];
    real ax[NBODY_MOST_CPU_BLOCK], ay[NBODY_MOST_CPU_BLOCK], az[NBODY_MOST_CPU_BLOCK];
    uint32_t targets = pull.targets;
    for (uint32_t i = 0; i < targets; i++) {
        const struct point *target = &points[pull.first_target + i];
        x[i] = target->x, y[i] = target->y, z[i] = target->z;
        ax[i] = ay[i] = az[i] = 0;
        soft[i] = softening_squared(nbody);
    }
    for (uint32_t j = pull.first_source; j < pull.first_source + pull.sources; j++) {
        struct point source = points[j];
        /* A body is at no distance from itself, so any softening but 0 takes that pull away. */
        uint32_t self = j - pull.first_target;
        if (self < targets)
            soft[self] = 1;
#pragma omp simd
        for (uint32_t i = 0; i < targets; i++) {
            real dx = source.x - x[i], dy = source.y - y[i], dz = source.z - z[i];
            real inverse = 1 / sqrt(dx * dx + dy * dy + dz * dz + soft[i]);
            real strength = source.mass * inverse * (inverse * inverse);
            ax[i] += dx * strength, ay[i] += dy * strength, az[i] += dz * strength;
        }
        if (self < targets)
            soft[self] = softening_squared(nbody);
    }
    for (uint32_t i = 0, body = pull.first_target; i < targets; i++, body++)
        settle(nbody, &pull, body, points[body], held_for(nbody, &pull, body),
               (struct point){ax[i], ay[i], az[i], 0});
}
