#include <assert.h>
#include <inttypes.h>
#include <sys/param.h>

#include "kernels/buffer/buffer.h"
#include "kernels/nbody/tile.h"
#include "kernels/worker/resident.h"
#include "protocol/element.h"

static_assert(sizeof(struct nbody_params) <= STEP_PARAMS, "the params lie in the step");

enum {
    /* In a round of several layers. More lose less at its end, and take more memory for the layers. */
    MOST_TILES = 4096,
    MOST_SERIES = 1024, /* steps: the tiles of so many fit in a claim */
};

enum { BODIES, STEPS, DT, SOFTENING, GRAVITY };

#define VARYING(member) FIELD_REAL, .varies = true, .offset = offsetof(struct nbody_params, member)

static const struct field fields[] = {
    [BODIES] = {"bodies", "f32 or f64: rows of x, y, z, vx, vy, vz and mass", FIELD_BUFFER,
                .access = ACCESS_READ | ACCESS_WRITE},
    [STEPS] = {"steps", "how many to take", FIELD_INTEGER, .optional = true, .fallback.integer = 1, .min = 1,
               .max = INT32_MAX},
    [DT] = {"dt", "the time of a step", VARYING(dt)},
    [SOFTENING] = {"softening", "a length that tempers close encounters", VARYING(softening),
                   .optional = true},
    [GRAVITY] = {"gravity", "the constant G", VARYING(gravity), .optional = true, .fallback.real = 1},
};

/* What work costs on these workers, as a number of pairs of bodies. */
struct costs {
    uint32_t tile; /* the most: about 22 us on a GPU, and 10 on the CPU */
    uint32_t step; /* the fixed cost of one within a tile */
    uint32_t lone; /* a step that is no quicker for being shared out */
};

static struct costs costs_of(struct traits workers, bool single)
{
    if (!workers.on_gpu)
        return (struct costs){single ? 8192 : 4096, 64, 4096};
    uint32_t tile = 320 * 1024 / (single ? 1 : workers.fast_doubles ? 3 : 96);
    return (struct costs){tile, tile / 20, tile / 20};
}

static uint8_t bits_for(uint64_t count)
{
    uint8_t bits = 0;
    while (UINT64_C(1) << bits < count)
        bits++;
    return bits;
}

/* Returns the rounds of a step, or 0 if its tiles have all the sources. */
static uint32_t cut(struct nbody_params *nbody, struct traits workers, size_t point_bytes)
{
    struct costs costs = costs_of(workers, nbody->single);
    uint64_t count = MAX(nbody->count, 1);
    /* A square tile loads the least. */
    uint8_t most_bits = (uint8_t)((bits_for(costs.tile + 1) - 1) / 2);
    uint64_t block = count * count <= costs.lone ? count : divide_up(count, ENOUGH_TILES);
    nbody->block_bits = bits_for(MAX(block, NBODY_LEAST_BLOCK));
    bool is_whole = count << nbody->block_bits <= costs.tile && count * point_bytes <= ARENA_BYTES;
    if (!is_whole)
        nbody->block_bits = most_bits;
    assert(workers.on_gpu || 1U << nbody->block_bits <= NBODY_MOST_CPU_BLOCK);
    uint32_t groups = (1U << nbody->block_bits) / (NBODY_THREAD_BYTES / (point_bytes / 4));
    nbody->threads = (uint16_t)MIN(groups * WARP_THREADS, BLOCK_THREADS);
    nbody->lane_bits = bits_for(nbody->threads / groups);
    uint64_t blocks = divide_up(count, 1U << nbody->block_bits), chunks = 1;
    if (!is_whole)
        chunks = MAX(divide_up(count, costs.tile >> most_bits), workers.on_gpu ? ENOUGH_TILES / blocks : 1);
    uint64_t rounds = divide_up(chunks, MAX(MOST_TILES / blocks, 1));
    nbody->blocks = divisor_of((uint32_t)blocks);
    nbody->layer_count = (uint32_t)divide_up(chunks, rounds);
    nbody->chunk = (uint32_t)divide_up(count, rounds * nbody->layer_count);
    nbody->burst = blocks == 1 && is_whole ? (uint32_t)MAX(costs.tile / (count * count + costs.step), 1) : 1;
    uint32_t fit = (uint32_t)(costs.tile / ((count << nbody->block_bits) + costs.step));
    nbody->series = is_whole && blocks > 1 ? series_length(workers, MOST_SERIES, (uint32_t)blocks, fit) : 1;
    return is_whole ? 0 : (uint32_t)rounds;
}

static lk_status count_bodies(const struct buffer *bodies, struct nbody_params *nbody, struct cause *cause)
{
    lk_element element = buffer_element(bodies, NULL);
    uint64_t length = 0;
    if (element != LK_F32 && element != LK_F64)
        return fail(cause, LK_ERR_ARGUMENT, "bodies must hold f32 or f64, not %s", element_names[element]);
    if (buffer_count(bodies, "bodies", element, &length, cause))
        return cause->status;
    if (length % LK_BODY_LENGTH)
        return fail(cause, LK_ERR_ARGUMENT,
                    "bodies has %" PRIu64
                    " elements, but it needs %d for each body: x, y, z, vx, vy, vz and mass",
                    length, LK_BODY_LENGTH);
    if (length / LK_BODY_LENGTH > LK_MAX_BODIES)
        return fail(cause, LK_ERR_LIMIT, "there are %" PRIu64 " bodies, but may be at most %d",
                    length / LK_BODY_LENGTH, LK_MAX_BODIES);
    nbody->count = (uint32_t)(length / LK_BODY_LENGTH);
    nbody->single = element == LK_F32;
    return LK_OK;
}

static lk_status plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    const struct buffer *bodies = arguments[BODIES].body;
    struct nbody_params *nbody = params;
    if (count_bodies(bodies, nbody, maker->cause))
        return maker->cause->status;
    size_t point_bytes = 4 * (nbody->single ? sizeof(float) : sizeof(double));
    uint32_t rounds = cut(nbody, maker->workers, point_bytes);
    assert(rounds < LK_MAX_BODIES);
    nbody->bodies = bodies->block->address;
    nbody->steps = (uint32_t)arguments[STEPS].integer;
    nbody->phases = divisor_of(rounds + 1);
    uint64_t phases = divide_up(nbody->steps, nbody->burst) * nbody->phases.value;
    if (phases > INT32_MAX)
        return fail(maker->cause, LK_ERR_LIMIT,
                    "steps is %" PRIu32 ", but a job on %" PRIu32 " bodies takes at most %" PRIu32,
                    nbody->steps, nbody->count, INT32_MAX / nbody->phases.value);
    nbody->inner_phases = (uint32_t)phases;
    *tiles = tiles_for(nbody->count, NBODY_COPY_TILE);

    size_t bytes = nbody->count * point_bytes;
    char *scratch = maker_scratch(maker, (3 + (rounds ? nbody->layer_count : 0)) * bytes);
    if (!scratch)
        return maker->cause->status;
    nbody->sides[0] = scratch;
    nbody->sides[1] = scratch + bytes;
    nbody->velocities = scratch + 2 * bytes;
    nbody->layers = rounds ? scratch + 3 * bytes : NULL;
    return LK_OK;
}

static uint8_t inner_phases(const void *params)
{
    (void)params;
    return NBODY_STORE;
}

static void nbody_tile(const void *params, uint32_t phase, uint32_t tile)
{
    const struct nbody_params *nbody = params;
    (nbody->single ? nbody_tile_f32 : nbody_tile_f64)(nbody, phase, tile);
}

static bool has_series(const void *params)
{
    return ((const struct nbody_params *)params)->series > 1;
}

const struct kind nbody_kind = {
    .declaration = {"nbody", "leapfrog steps of bodies under each other's gravity",
                    DECLARE_ARGUMENTS(fields)},
    .next_only_reads = true,
    .plan = plan,
    .inner_phases = inner_phases,
    .has_series = has_series,
    .tile = nbody_tile,
};
