/* Sorting on the CPU, which always goes the way SORT_MANY. */
#include "kernels/sort/tile.h"

#include <stddef.h>

/* So that each type of key gets loops of its own. */
#define TYPED __attribute__((always_inline)) static inline

struct key_type {
    size_t bytes;
    bool is_float;
};

/* One load, whatever a client does to the key meanwhile. */
TYPED uint64_t key_at(const char *keys, size_t index, struct key_type type)
{
    return type.bytes == 4 ? ((const volatile uint32_t *)keys)[index]
                           : ((const volatile uint64_t *)keys)[index];
}

TYPED uint32_t digit_of(uint64_t key, uint64_t flip, uint32_t pass, struct key_type type)
{
    uint64_t rank = type.bytes == 4 ? sort_rank_32((uint32_t)key, (uint32_t)flip, type.is_float)
                                    : sort_rank_64(key, flip, type.is_float);
    return (rank >> pass * SORT_DIGIT_BITS) % SORT_DIGITS;
}

TYPED void count(const struct sort_params *sort, uint32_t pass, uint32_t tile, struct key_type type)
{
    const char *keys = sort_source(sort, pass)->keys;
    for (uint32_t i = 0; i < tile_share(sort->stretches, sort->counted_together, tile); i++) {
        uint32_t stretch = tile * sort->counted_together + i, counts[SORT_DIGITS] = {0};
        size_t first = (size_t)stretch * sort->stretch.value;
        size_t end = first + tile_share(sort->length, sort->stretch.value, stretch);
        for (size_t at = first; at < end; at++)
            counts[digit_of(key_at(keys, at, type), sort->flip, pass, type)]++;
        memcpy(sort_row(sort, 0, stretch), counts, sizeof counts);
    }
}

static void add_row(uint32_t *sums, const uint32_t *row)
{
#pragma omp simd
    for (unsigned digit = 0; digit < SORT_DIGITS; digit++)
        sums[digit] += row[digit];
}

static void scan(const struct sort_params *sort, uint32_t level, uint32_t tile)
{
    uint32_t *row = sort_row(sort, level, tile * SORT_GROUP);
    for (uint32_t left = tile_share(sort_rows(sort, level), SORT_GROUP, tile); --left; row += SORT_DIGITS)
        add_row(row + SORT_DIGITS, row);
    memcpy(sort_row(sort, level + 1, tile), row, SORT_DIGITS * sizeof *row);
}

/* The places that a stretch fills. */
struct places {
    uint32_t next[SORT_DIGITS], end[SORT_DIGITS];
};

static void find_places(const struct sort_params *sort, uint32_t stretch, struct places *places)
{
    const uint32_t *totals = sort_row(sort, sort->scans, 0);
    for (uint32_t digit = 0, lower = 0; digit < SORT_DIGITS; lower += totals[digit++])
        places->next[digit] = lower;
    for (uint32_t level = 1, row = stretch / SORT_GROUP; level < sort->scans; level++, row /= SORT_GROUP)
        if (row % SORT_GROUP)
            add_row(places->next, sort_row(sort, level, row - 1));
    memcpy(places->end, places->next, sizeof places->end);
    add_row(places->end, sort_row(sort, 0, stretch));
    if (stretch % SORT_GROUP)
        add_row(places->next, sort_row(sort, 0, stretch - 1));
}

TYPED void put(char *elements, size_t index, uint64_t value, size_t bytes)
{
    if (bytes == 4)
        ((uint32_t *)elements)[index] = (uint32_t)value;
    else
        ((uint64_t *)elements)[index] = value;
}

TYPED void move_value(char *to, size_t place, const char *from, size_t at, size_t bytes)
{
    if (!from)
        put(to, place, at, bytes);
    else if (bytes == 4)
        memcpy(to + 4 * place, from + 4 * at, 4);
    else if (bytes == 8)
        memcpy(to + 8 * place, from + 8 * at, 8);
    else
        memcpy(to + bytes * place, from + bytes * at, bytes);
}

TYPED void scatter(const struct sort_params *sort, uint32_t pass, uint32_t stretch, struct key_type type)
{
    struct sort_side from = *sort_source(sort, pass), to = *sort_target(sort, pass);
    struct places places;
    find_places(sort, stretch, &places);
    uint64_t flip = sort->flip;
    size_t first = (size_t)stretch * sort->stretch.value, value_bytes = sort->value_bytes;
    size_t end = first + tile_share(sort->length, sort->stretch.value, stretch);
    uint32_t roomy = 0;
    for (size_t at = first; at < end; at++) {
        uint64_t key = key_at(from.keys, at, type);
        uint32_t digit = digit_of(key, flip, pass, type);
        /* Only if keys have changed since they were counted. There are still as many places as keys. */
        while (places.next[digit] == places.end[digit])
            digit = places.next[roomy] == places.end[roomy] ? ++roomy : roomy;
        uint32_t place = places.next[digit]++;
        put(to.keys, place, key, type.bytes);
        if (to.values)
            move_value(to.values, place, from.values, at, value_bytes);
    }
}

TYPED void run(const struct sort_params *sort, uint32_t phase, uint32_t tile, struct key_type type)
{
    if ((phase & SORT_STAGE_MASK) == SORT_COUNT)
        count(sort, phase >> SORT_STAGE_BITS, tile, type);
    else
        scatter(sort, phase >> SORT_STAGE_BITS, tile, type);
}

void sort_tile(const void *params, uint32_t phase, uint32_t tile)
{
    const struct sort_params *sort = params;
    uint32_t stage = phase & SORT_STAGE_MASK;
    if (stage != SORT_COUNT && stage != SORT_SCATTER)
        scan(sort, stage - 1, tile);
    else if (sort->key_bytes == 4 && sort->is_float)
        run(sort, phase, tile, (struct key_type){4, true});
    else if (sort->key_bytes == 4)
        run(sort, phase, tile, (struct key_type){4, false});
    else if (sort->is_float)
        run(sort, phase, tile, (struct key_type){8, true});
    else
        run(sort, phase, tile, (struct key_type){8, false});
}
