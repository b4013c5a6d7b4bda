/*
 * A Poisson solve is a program: a table of stages in device memory, each an operation on the lines of an
 * array. A phase is one stage, or several whose tiles depend only on the same tile of the stage before.
 * Offsets and strides count elements, and stay below 2^31.
 */
#ifndef KERNELS_POISSON_STAGE_H
#define KERNELS_POISSON_STAGE_H

#include "kernels/poisson/plane.h"
#include "kernels/worker/divisor.h"
#include "kernels/worker/share.h"

enum { AXES = 3 };

/* The two other axes, the slower and the faster. */
PORTABLE unsigned middle_axis(unsigned axis)
{
    return axis == 0 ? 1 : 0;
}

PORTABLE unsigned inner_axis(unsigned axis)
{
    return axis == AXES - 1 ? 1 : AXES - 1;
}

/* All the lines along one axis. A line's number is (outer * middle + m) * inner + i. */
struct lines {
    void *data;
    struct divisor inner, middle;
    uint32_t inner_stride, middle_stride, outer_stride;
    uint32_t count, length, stride;
};

PORTABLE uint32_t line_start(const struct lines *lines, uint32_t line)
{
    struct split low = divide(line, &lines->inner), high = divide(low.quotient, &lines->middle);
    return high.quotient * lines->outer_stride + high.remainder * lines->middle_stride +
           low.remainder * lines->inner_stride;
}

/* How a loop's items are dealt, `each` to a line, so that neighbouring threads touch neighbouring memory. */
struct deal {
    struct divisor by;
    uint32_t each, items;
    uint32_t across; /* neighbours take different lines, rather than different places in one */
};

struct spot {
    uint32_t line, at;
};

PORTABLE struct spot deal_item(const struct deal *deal, uint32_t item)
{
    struct split split = divide(item, &deal->by);
    struct spot across = {split.remainder, split.quotient}, along = {split.quotient, split.remainder};
    return deal->across ? across : along;
}

/* ---- Transforms. A tile takes its lines a round at a time into the work area: [place][width]. ---- */

enum {
    MOST_PASSES = 8,
    LARGEST_RADIX = 13,
    MOST_HALF = LARGEST_RADIX / 2,
    ANGLES = MOST_HALF * MOST_HALF, /* see fft.h */
    WIDE_FOLD = 16,                 /* see fold.h */
    NARROW_FOLD = 2,
    /* Elements that one item loads or stores: more share its arithmetic, and take more registers. */
    PLAIN_SHARE = 8,
    WEIGHTED_SHARE = 4,

    /* A dense product's sides are padded to these. */
    DENSE_OUTPUTS = 8,
    DENSE_LINES = 16,
};

enum action {
    DO_LOAD,
    DO_NARROW_FOLD,
    DO_WIDE_FOLD,
    DO_RADIX_2,
    DO_RADIX_3,
    DO_RADIX_4,
    DO_RADIX_5,
    DO_RADIX_8,
    DO_LARGE_RADIX,
    DO_CONVOLVE,
    DO_STORE,
    DO_UNFOLD,
    DO_UNFOLD_IN_STEP,
};

/* When a pass turns its elements by the roots. */
enum turning { TURNS_NEVER, TURNS_AFTER, TURNS_BEFORE };

/* A move is one loop of a round. Its tag has the action, the pass, and whether that merges. */
enum { ACTION_MASK = 15, PASS_SHIFT = 4, PASS_MASK = MOST_PASSES - 1, MOVE_MERGES = 128 };

enum { MOST_MOVES = 2 * MOST_PASSES + 4 }; /* with one that has no items, and ends the list */

/* An item of a small radix has two butterflies, in two columns, which share the work on their roots. */
PORTABLE bool has_twins(unsigned radix)
{
    return radix == 2 || radix == 4;
}

PORTABLE unsigned fold_parts(unsigned fold)
{
    return fold / 4 + 1;
}

/* How a line's elements enter or leave the work area. */
struct port {
    const void *weights;
    const uint32_t *places;
    struct deal deal;
};

/* Where a fold leaves an output: a complex place, and one of the line's reals there. The top bit negates. */
enum { SLOT_REAL_BITS = 4 };
#define SLOT_NEGATED UINT32_C(0x80000000)

struct pass {
    alignas(16) struct divisor stride; /* the places between a butterfly's elements */
    uint32_t radix : 4, roots_at : 28;
};

struct transform {
    struct lines to; /* as many and as long as the stage's, and often the same */
    struct port in, out;
    const char *tables; /* all that the stage reads; an FFT's begin with its passes' roots */
    const void *kernel; /* the spectrum to convolve with */
    void *work;         /* NULL for the arena. Else the stage is one move of one round, cut into tiles */
    struct divisor width, twins; /* the columns, and half as many */
    uint32_t size;               /* places */
    uint32_t first_line, tile_lines, round_lines;
    uint8_t parts;        /* a line's columns */
    uint16_t fetch_ahead; /* how many tiles on lie the lines to ask for at the end; or 0 */
    struct share moves[MOST_MOVES];
    struct pass passes[MOST_PASSES];
};

/* ---- Tridiagonal solves. See tridiagonal.h. ---- */

enum {
    CHUNK_LEVELS = 3,
    CHUNK = 1 << CHUNK_LEVELS,
    MOST_TIERS = 5, /* in one stage */
};

/* A line's factors: the rule of nodes past its end, its top node's gain, and two rules for each level. */
enum { RULE_LEFT, RULE_RIGHT, RULE_GAIN, RULE_FACTORS };
enum { TOP_GAIN = RULE_FACTORS, FIRST_RULE, LEVEL_FACTORS = 2 * RULE_FACTORS };

/* What a coordinate of a line adds to its shift. */
struct spectrum {
    const double *values;
    struct divisor period;
};

struct tridiagonal {
    struct spectrum middle, inner;
    double shift, step_squared, gain;
    double wrap,
        ground[2];     /* the link from the last node to the first, and those from the ends to the walls */
    void *upper;       /* where the tiers above `lines` lie; NULL for the arena */
    const void *table; /* the factors of each group of lines, as the arena holds them; or NULL */
    uint32_t table_pieces; /* of 16 bytes, for a group */
    uint32_t upper_width, upper_at[MOST_TIERS];
    uint32_t second_part; /* of each element of `lines`, if that is itself an upper tier; else 0 */
    uint32_t full_length, skipped_levels, levels;
    uint32_t top;     /* tiers go up to `top` and down again. A step's tag counts along that way */
    struct deal deal; /* the chunks of `lines` in a tile */
    struct divisor tile_lines, groups;
    struct share steps[2 * MOST_TIERS]; /* one without items ends them */
};

PORTABLE uint32_t tier_length(uint32_t length, uint32_t tier)
{
    return ((length - 1) >> CHUNK_LEVELS * tier) + 1;
}

/* ---- Block cyclic reduction. See reduction.h. ---- */

enum { TERM_PERIOD = 6 }; /* after which the weights of the terms repeat, at either radix */

struct reduction {
    struct lines terms;
    const double *sines;
    double coupling, weight;
    struct divisor columns, each; /* an item is one of `each` in a group, in one column */
    uint32_t items, tile_items;
    uint32_t radix, apart, group_terms;
    uint32_t live; /* of a group's terms, those that are still to be summed */
    bool back;
};

/* ---- The rest ---- */

struct rows {
    const void *from;
    void *to;
    struct divisor length;
    uint32_t from_stride, to_stride, points, tile_points;
};

enum { WALL_TILE = 2048 };

struct walls {
    const void *values;
    void *grid;
    double factors[AXES][2]; /* 0 for a wall that is not there */
    uint32_t first[AXES][2]; /* each wall's first value in a set */
    struct divisor set, row[AXES];
    uint32_t sides[AXES], strides[AXES], grid_stride, set_stride, items;
};

/* Where the means that are taken out go. Both may be NULL, or `all` alone. */
struct report {
    double *first, *all;
    double gain; /* from the constant mode to the mean */
};

enum { MOST_PRODUCTS = 4, PRODUCT_ITEMS = 512 };

/* Where the halves of a plane's axis lie in the grid. The second runs backwards if the grid holds points. */
struct plane_side {
    alignas(16) uint32_t counts[2];
    uint32_t second, direction; /* 1 or -1 */
};

struct plane {
    struct plane_side in[2], out[2]; /* down the plane, and along its rows */
    struct product products[MOST_PRODUCTS];
    struct share shares[MOST_PRODUCTS + 1]; /* one without items ends them */
    const struct plane_gains *gains;
    struct report report;
};

PORTABLE const struct plane_gains *plane_gains_of(const struct plane *plane, const struct lines *lines,
                                                  uint32_t tile)
{
    return plane->gains + divide(tile, &lines->middle).remainder;
}

enum { MEAN_TILE = 8192 };

/* Of `lines`, which are those of the constant mode. */
struct mean {
    double *sums; /* for each line, one for each piece and then its first element */
    struct report report;
    double per_point;
    double bow_end, bow_mean; /* see mean.h */
    struct divisor pieces;
};

enum operation {
    OP_NOTHING,
    OP_COPY,
    OP_WALLS,
    OP_FFT,
    OP_DENSE,
    OP_PLANE,
    OP_TRIDIAGONAL,
    OP_SPREAD,
    OP_GATHER,
    OP_COLLECT,
    OP_SUM,
    OP_CENTRE,
    OP_NO_MEANS,
};

/* What `times` says that a phase does. docs/protocol.md lists the bits. */
enum purpose {
    FOR_COPY_IN,
    FOR_BOUNDARY,
    FOR_TRANSFORM,
    FOR_REDUCTION,
    FOR_MEAN,
    FOR_TRIDIAGONAL,
    FOR_PRODUCTS,
    FOR_BACK_SUBSTITUTION,
    FOR_INVERSE_TRANSFORM,
    FOR_COPY_OUT,
};

struct stage {
    alignas(16) uint32_t tile; /* the one in hand, in a worker's copy */
    /* These three describe a phase, in its first stage. */
    uint32_t number, tiles;
    uint16_t purposes;
    uint8_t operation;
    bool single;
    bool goes_on; /* another stage of the phase follows */
    struct lines lines;
    union {
        struct transform transform;
        struct tridiagonal tridiagonal;
        struct reduction reduction;
        struct plane plane;
        struct rows rows;
        struct walls walls;
        struct mean mean;
    };
};

enum {
    MOST_JOINED = 8, /* stages in a phase. A GPU tile keeps a copy of so many in the arena */
    STAGES_BYTES = MOST_JOINED * sizeof(struct stage), /* the work area follows them */
};

enum { TIME_PURPOSES, TIME_TILES, TIME_BEGAN, TIME_WORDS };

/* For one thread of a phase's first tile. */
PORTABLE void note_time(uint64_t *times, const struct stage *stage)
{
    uint64_t *entry = times + (uint64_t)stage->number * TIME_WORDS;
    entry[TIME_PURPOSES] = stage->purposes;
    entry[TIME_TILES] = stage->tiles;
    entry[TIME_BEGAN] = worker_clock_ns();
}

#endif
