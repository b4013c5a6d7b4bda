/*
 * The sums of a GPU tile. The sources lie in the arena. A few neighbouring lanes have a target or two, and
 * each takes a run of the sources. A small block leaves most warps out: what all of them run takes eight
 * times as long.
 */

PORTABLE void attract(point source, point target, real softening, point *sum)
{
    real dx = source.x - target.x, dy = source.y - target.y, dz = source.z - target.z;
    real inverse = reciprocal_root(fma(dx, dx, fma(dy, dy, fma(dz, dz, softening))));
    real strength = source.mass * inverse * (inverse * inverse);
    *sum = {fma(dx, strength, sum->x), fma(dy, strength, sum->y), fma(dz, strength, sum->z), 0};
}

enum { TARGETS = NBODY_THREAD_BYTES / sizeof(real) };

struct handful {
    point targets[TARGETS], sums[TARGETS];
    real softening;
    uint32_t first; /* the first target's number among the sources */
};

/* A body is at no distance from itself, so any softening but 0 takes that pull away. */
template <unsigned AT_ONCE, bool MEETS_ITSELF>
PORTABLE void attract_run(const point *sources, uint32_t *j, uint32_t end, handful *mine)
{
    NO_UNROLL
    for (; *j + AT_ONCE <= end; *j += AT_ONCE) {
        UNROLL
        for (unsigned i = 0; i < TARGETS * AT_ONCE; i++) {
            unsigned source = i / TARGETS, target = i % TARGETS;
            bool is_itself = MEETS_ITSELF && mine->first - *j == source - target;
            attract(sources[*j + source], mine->targets[target], is_itself ? 1 : mine->softening,
                    &mine->sums[target]);
        }
    }
}

PORTABLE point from_lane(point mine, uint32_t distance)
{
    return {__shfl_xor_sync(WHOLE_WARP, mine.x, distance), __shfl_xor_sync(WHOLE_WARP, mine.y, distance),
            __shfl_xor_sync(WHOLE_WARP, mine.z, distance), 0};
}

PORTABLE void pull_tile(const nbody_params *nbody, uint32_t step, uint32_t round, uint32_t tile, void *arena)
{
    uint32_t thread = thread_index(), threads = nbody->threads;
    if (thread >= threads) {
        other_threads_pass(threads);
        if (nbody->burst > 1)
            other_threads_pass(threads);
        return;
    }
    pull pull = pull_of(nbody, step, round, tile);
    auto *sources = static_cast<point *>(arena);
    const point *points = side_of(nbody, step);
    block_fetch(sources, points + pull.first_source, pull.sources * sizeof(point), threads);
    __pipeline_commit();
    uint32_t lanes = 1U << nbody->lane_bits, lane = thread & (lanes - 1);
    uint32_t first = pull.first_target + TARGETS * (thread >> nbody->lane_bits), last = nbody->count - 1;
    handful mine = {{}, {}, softening_squared(nbody), first - pull.first_source};
    UNROLL
    for (unsigned k = 0; k < TARGETS; k++)
        mine.targets[k] = points[min(first + k, last)];
    point held = held_for(nbody, &pull, min(first + lane % TARGETS, last));

    /* Runs of an odd length lie in different banks. */
    uint32_t run = (pull.sources + lanes - 1) >> nbody->lane_bits | 1;
    uint32_t j = lane * run, end = min(j + run, pull.sources);
    bool meets_itself = pull.first_target < pull.first_source + pull.sources &&
                        pull.first_source < pull.first_target + pull.targets;
    __pipeline_wait_prior(0);
    first_threads_sync(threads);
    if (!meets_itself)
        attract_run<TARGETS == 2 ? 8 : 2, false>(sources, &j, end, &mine);
    attract_run<TARGETS == 2 ? 4 : 2, true>(sources, &j, end, &mine);
    attract_run<1, true>(sources, &j, end, &mine);

    /* The even lanes get the first target's sum, and the odd ones the last's. */
    bool is_odd = lane % 2;
    point sum = sum_of(is_odd ? mine.sums[TARGETS - 1] : mine.sums[0],
                       from_lane(is_odd ? mine.sums[0] : mine.sums[TARGETS - 1], 1));
    NO_UNROLL
    for (uint32_t distance = 2; distance < lanes; distance *= 2)
        sum = sum_of(sum, from_lane(sum, distance));
    if (lane < TARGETS && first + lane <= last)
        settle(nbody, &pull, first + lane, is_odd ? mine.targets[TARGETS - 1] : mine.targets[0], held, sum);
    if (nbody->burst > 1)
        first_threads_sync(threads);
}
