/*
 * sort: a pass for each byte of the keys, from the lowest. A pass counts the digits in each stretch of keys,
 * scans those counts, and scatters each stretch to the places that they give it.
 *
 * A client may rewrite the keys between counting and scattering. So the counts alone decide which places a
 * stretch fills, and the keys only which of them gets which. Every place is then written exactly once.
 */
#ifndef KERNELS_SORT_STEP_H
#define KERNELS_SORT_STEP_H

#include "kernels/worker/divisor.h"
#include "kernels/worker/series.h"
#include "kernels/worker/step.h"

enum {
    SORT_DIGIT_BITS = 8,
    SORT_DIGITS = 1 << SORT_DIGIT_BITS,
    SORT_GROUP = 128, /* rows that one tile scans */
    SORT_SCANS = 3,   /* are enough for the most keys in the shortest stretches */
    SORT_FEW_STRETCHES = 32,
    SORT_TABLES = 3,
};

/* The last two save phases, which only a GPU needs to. */
enum sort_way {
    /*
     * `counts` is a tree of rows, each with a number for each digit. Level 0 has a row for each stretch. A
     * scan adds to each row those before it in its group, and leaves the group's sum in the next level.
     */
    SORT_MANY,
    /*
     * Only the first pass counts. Each scatter adds up the rows by itself, and counts the next pass's digits
     * where it puts them. `counts` is tables of 16-bit rows, which take turns to be read, added to and
     * cleared.
     */
    SORT_FEW,
    SORT_ONE /* one tile runs all passes */
};

struct sort_side {
    char *keys, *values;
};

struct sort_params {
    /* Without given values, a key's position stands in. The first and last may be the same. */
    struct sort_side given, spare, sorted;
    void *counts;
    uint64_t flip; /* the bits to invert, for a signed type or a descending order */
    uint32_t length, stretches, count_tiles;
    struct divisor stretch;               /* its keys */
    uint32_t level_first[SORT_SCANS + 2]; /* the first row of each level, and the end of the last */
    uint8_t scans, counted_together;      /* the second is the stretches in a tile that counts */
    uint8_t series; /* how many phases open together. Only in SORT_FEW are they several */
    uint8_t way, key_bytes, value_bytes;
    bool is_float;
};

/* A phase's id is its pass, above one of these. The scans have those between. */
enum { SORT_COUNT, SORT_SCATTER = SORT_SCANS + 1, SORT_STAGE_BITS = 3, SORT_STAGE_MASK = 7 };

PORTABLE uint32_t sort_rows(const struct sort_params *sort, uint32_t level)
{
    return sort->level_first[level + 1] - sort->level_first[level];
}

PORTABLE uint32_t *sort_row(const struct sort_params *sort, uint32_t level, uint32_t row)
{
    return (uint32_t *)sort->counts + (uint64_t)(sort->level_first[level] + row) * SORT_DIGITS;
}

/* The passes are an even number, so the last ends where the second does. */
PORTABLE const struct sort_side *sort_target(const struct sort_params *sort, uint32_t pass)
{
    /* A lone tile has read all before it writes any, and so spares a shared buffer the passes between. */
    bool is_sorted = sort->way == SORT_ONE ? pass + 1 == sort->key_bytes : pass % 2;
    return is_sorted ? &sort->sorted : &sort->spare;
}

PORTABLE const struct sort_side *sort_source(const struct sort_params *sort, uint32_t pass)
{
    return pass ? sort_target(sort, pass - 1) : &sort->given;
}

/* A key as an unsigned number that has its order. Both zeros give the same, and every NaN the greatest. */
#define SORT_RANK(name, type, infinity)                              \
    PORTABLE type name(type key, type flip, bool is_float)           \
    {                                                                \
        const type sign = (type)1 << (8 * sizeof key - 1);           \
        type size = key & ~sign;                                     \
        if (!is_float)                                               \
            return key ^ flip;                                       \
        type rank = (key & sign ? sign - size : sign + size) ^ flip; \
        return size > (infinity) ? ~(type)0 : rank;                  \
    }

SORT_RANK(sort_rank_32, uint32_t, 0x7f800000)
SORT_RANK(sort_rank_64, uint64_t, UINT64_C(0x7ff0000000000000))

PORTABLE struct phase sort_next(const void *params, uint32_t finished, uint64_t *results)
{
    (void)results;
    const struct sort_params *sort = (const struct sort_params *)params;
    uint32_t pass = finished >> SORT_STAGE_BITS, stage = finished & SORT_STAGE_MASK;
    if (sort->way == SORT_ONE || (stage == SORT_SCATTER && ++pass == sort->key_bytes))
        return phase_of(0, 0);
    if (stage < sort->scans)
        return phase_of(finished + 1, sort_rows(sort, stage + 1));
    if (stage == SORT_SCATTER && sort->way == SORT_MANY)
        return phase_of(pass << SORT_STAGE_BITS | SORT_COUNT, sort->count_tiles);
    uint32_t left = sort->key_bytes - pass;
    return phase_of(pass << SORT_STAGE_BITS | SORT_SCATTER,
                    sort->stretches * (left < sort->series ? left : sort->series));
}

PORTABLE struct location sort_locate(const struct sort_params *sort, struct location at)
{
    NO_UNROLL
    for (; at.tile >= sort->stretches; at.tile -= sort->stretches)
        at.phase += at.phase == SORT_COUNT ? (uint32_t)SORT_SCATTER : 1U << SORT_STAGE_BITS;
    return at;
}

#endif
