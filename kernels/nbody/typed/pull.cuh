/*
 * The sums of a GPU tile. The sources lie in the arena. A thread has two targets and a slice of the sources,
 * so a small block still has work for all. The slices' sums then meet in the arena.
 */

enum { TARGETS_EACH = 2, SUMS_EACH_BITS = 3 };

/* How the threads share a block of 2^bits targets out. */
struct shares {
    uint32_t group_bits, slice_bits; /* a group is a thread's targets */
    uint32_t lane_bits;              /* that add one target's slices up */
    uint32_t pitch;                  /* of its slices in the arena, such that a warp writes to all banks */

    __device__ explicit shares(uint32_t bits)
        : group_bits(bits - 1), slice_bits(BLOCK_THREAD_BITS - group_bits),
          lane_bits(max(slice_bits, uint32_t{SUMS_EACH_BITS}) - SUMS_EACH_BITS),
          pitch((1U << slice_bits) + max(uint32_t{WARP_THREADS} >> group_bits, 1U))
    {
    }
};

PORTABLE void attract(point source, point target, real softening, point *sum)
{
    real dx = source.x - target.x, dy = source.y - target.y, dz = source.z - target.z;
    real inverse = reciprocal_root(fma(dx, dx, fma(dy, dy, fma(dz, dz, softening))));
    real strength = source.mass * inverse * (inverse * inverse);
    *sum = {fma(dx, strength, sum->x), fma(dy, strength, sum->y), fma(dz, strength, sum->z), 0};
}

PORTABLE void pull_slice(const nbody_params *nbody, pull pull, point *sources, point *sums)
{
    shares shares(nbody->block_bits);
    uint32_t thread = thread_index(), slice = thread >> shares.group_bits;
    uint32_t selves[TARGETS_EACH];
    point targets[TARGETS_EACH];
    const point *points = side_of(nbody, pull.step);
    block_fetch(sources, points + pull.first_source, pull.sources * sizeof(point));
    __pipeline_commit();
    UNROLL
    for (unsigned k = 0; k < TARGETS_EACH; k++) {
        uint32_t target = thread - (slice << shares.group_bits) + (k << shares.group_bits);
        uint32_t body = pull.first_target + min(target, pull.targets - 1);
        targets[k] = points[body];
        selves[k] = body - pull.first_source;
    }
    real softening = softening_squared(nbody);
    bool has_selves = pull.first_target < pull.first_source + pull.sources &&
                      pull.first_source < pull.first_target + pull.targets;
    __pipeline_wait_prior(0);
    __syncthreads();
    uint32_t j = slice;
    /* With the slices known, a source's address costs no instruction. That is so for the largest blocks. */
    constexpr unsigned SLICES = sizeof(real) == 4 ? 4 : 8, AT_ONCE = sizeof(real) == 4 ? 8 : 2;
    if (!has_selves && 1U << shares.slice_bits == SLICES) {
        NO_UNROLL
        for (; j + (AT_ONCE - 1) * SLICES < pull.sources; j += AT_ONCE * SLICES) {
            UNROLL
            for (unsigned i = 0; i < AT_ONCE * TARGETS_EACH; i++)
                attract(sources[j + i / TARGETS_EACH * SLICES], targets[i % TARGETS_EACH], softening,
                        &sums[i % TARGETS_EACH]);
        }
    }
    /* A body is at no distance from itself, so any softening but 0 takes that pull away. */
    NO_UNROLL
    for (; j < pull.sources; j += 1U << shares.slice_bits) {
        UNROLL
        for (unsigned k = 0; k < TARGETS_EACH; k++)
            attract(sources[j], targets[k], j == selves[k] ? 1 : softening, &sums[k]);
    }
}

PORTABLE void pull_tile(const nbody_params *nbody, uint32_t step, uint32_t round, uint32_t tile, void *arena)
{
    point sums[TARGETS_EACH] = {};
    pull_slice(nbody, pull_of(nbody, step, round, tile), static_cast<point *>(arena), sums);
    /* The rest is worked out again, or it would take the loop's registers. */
    read_anew();
    pull pull = pull_of(nbody, step, round, tile);
    shares shares(nbody->block_bits);
    uint32_t thread = thread_index(), target = thread >> shares.lane_bits;
    uint32_t lane = thread - (target << shares.lane_bits), plane = shares.pitch << nbody->block_bits;
    bool settles = lane == 0 && target < pull.targets;
    point held = settles ? held_for(nbody, &pull, pull.first_target + target) : point{};
    __syncthreads();

    auto *cells = static_cast<real *>(arena);
    uint32_t slice = thread >> shares.group_bits, group = thread - (slice << shares.group_bits);
    UNROLL
    for (unsigned k = 0; k < TARGETS_EACH; k++) {
        real *cell = cells + (group + (k << shares.group_bits)) * shares.pitch + slice;
        cell[0] = sums[k].x, cell[plane] = sums[k].y, cell[2 * plane] = sums[k].z;
    }
    __syncthreads();
    /* Whole warps leave, since at least 256 threads stay. */
    if (target >> nbody->block_bits)
        return;
    point sum = {};
    UNROLL
    for (unsigned i = 0; i < 1U << SUMS_EACH_BITS; i++) {
        const real *cell = cells + target * shares.pitch + lane + (i << shares.lane_bits);
        if (i < 1U << shares.slice_bits)
            sum = sum_of(sum, {cell[0], cell[plane], cell[2 * plane], 0});
    }
    NO_UNROLL
    for (uint32_t distance = 1U << shares.lane_bits >> 1; distance; distance /= 2)
        sum = sum_of(sum, {__shfl_xor_sync(WHOLE_WARP, sum.x, distance),
                           __shfl_xor_sync(WHOLE_WARP, sum.y, distance),
                           __shfl_xor_sync(WHOLE_WARP, sum.z, distance), 0});
    if (settles)
        settle(nbody, &pull, pull.first_target + target, held, sum);
}
