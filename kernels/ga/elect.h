/* A tile that finds an island's best individuals, and copies a slice of each on, as elite or as migrant. */
#ifndef KERNELS_GA_ELECT_H
#define KERNELS_GA_ELECT_H

#include "kernels/ga/mating.h"
#include "kernels/ga/survey.h"

/*
 * A large island is read as a table with so many columns. Its best k individuals lie in the k columns that
 * have the best ones, so two short elections do.
 */
enum {
    ELECT_COLUMNS = BLOCK_THREADS,
    ELECT_DEPTH = GA_MOST_ISLAND / ELECT_COLUMNS,
    ELECT_MOST = GA_MOST_KEPT * ELECT_DEPTH,
    ELECT_WARD = ELECT_MOST / GANG_LANES,
};

struct ga_election {
    uint64_t keys[ELECT_MOST];
    struct entrant leaders[ELECT_MOST / ELECT_WARD];
    struct entrant columns[GA_MOST_KEPT], elected[GA_MOST_KEPT];
};

TEAM void elect_leader(struct ga_election *election, uint32_t count, uint32_t ward)
{
    struct entrant best = no_entrant();
    EACH_LANE (i, lesser(ELECT_WARD, count - ward * ELECT_WARD))
        best = winner_of(best, entrant_of(election->keys[ward * ELECT_WARD + i], ward * ELECT_WARD + i));
    best = gang_winner(best);
    if (gang_leads())
        election->leaders[ward] = best;
}

/* Takes the best `wanted` out of the first `count` keys, in order. */
TEAM void elect(struct ga_election *election, uint32_t count, uint32_t wanted, struct entrant *elected)
{
    uint32_t wards = (count + ELECT_WARD - 1) / ELECT_WARD;
    team_sync();
    EACH_GANG (ward, wards)
        elect_leader(election, count, ward);
    team_sync();
    EACH_GANG (only, 1) {
        NO_UNROLL
        for (uint32_t place = 0; place < wanted; place++) {
            struct entrant best = no_entrant();
            EACH_LANE (ward, wards)
                best = winner_of(best, election->leaders[ward]);
            best = gang_winner(best);
            gang_sync();
            if (gang_leads()) {
                elected[place] = best;
                election->keys[best.index] = UINT64_MAX;
            }
            gang_sync();
            if (place + 1 < wanted)
                elect_leader(election, count, best.index / ELECT_WARD);
            gang_sync();
        }
    }
    team_sync();
}

TEAM void elect_from_table(struct ga_election *election, const uint64_t *keys, uint32_t count,
                           uint32_t wanted)
{
    enum { IN_FLIGHT = 8 };
    EACH (column, 0, ELECT_COLUMNS) {
        uint64_t least = UINT64_MAX;
        NO_UNROLL
        for (uint32_t first = column; first < count; first += IN_FLIGHT * ELECT_COLUMNS) {
            uint64_t some[IN_FLIGHT];
            FLATTEN
            for (uint32_t i = 0; i < IN_FLIGHT; i++)
                some[i] = first + i * ELECT_COLUMNS < count ? (keys + first)[i * ELECT_COLUMNS] : UINT64_MAX;
            FLATTEN
            for (uint32_t i = 0; i < IN_FLIGHT; i++)
                least = some[i] < least ? some[i] : least;
        }
        election->keys[column] = least;
    }
    elect(election, ELECT_COLUMNS, wanted, election->columns);
    EACH (i, 0, wanted * ELECT_DEPTH) {
        uint32_t individual = election->columns[i / ELECT_DEPTH].index + i % ELECT_DEPTH * ELECT_COLUMNS;
        election->keys[i] = individual < count ? keys[individual] : UINT64_MAX;
    }
    elect(election, wanted * ELECT_DEPTH, wanted, election->elected);
    EACH (place, 0, wanted) {
        uint32_t i = election->elected[place].index;
        election->elected[place].index =
            election->columns[i / ELECT_DEPTH].index + i % ELECT_DEPTH * ELECT_COLUMNS;
    }
    team_sync();
}

TEAM void ga_elect(const struct ga_layout *layout, const struct ga_brood *brood, uint32_t tile,
                   struct ga_election *election)
{
    uint32_t elites = layout->elites, migrants = ga_migrants(layout, brood->generation);
    uint32_t wanted = elites > migrants ? elites : migrants;
    if (brood->as_they_are || !wanted)
        return;
    struct split split = divide(tile, &layout->islands);
    uint32_t number = split.remainder, slice = 1U << layout->slice_bits;
    struct ga_island island = ga_island(layout, number);
    uint32_t from = ga_slot(layout, brood->source, island.first);
    uint64_t *keys = FAR(uint64_t, layout->keys);
    if (island.count > ELECT_MOST) {
        elect_from_table(election, keys + from, island.count, wanted);
    } else {
        EACH (i, 0, island.count)
            election->keys[i] = keys[from + i];
        elect(election, island.count, wanted, election->elected);
    }

    uint32_t abroad = number + 1 < layout->islands.value ? island.first + island.count : 0;
    EACH (item, 0, (elites + migrants) * slice) {
        uint32_t place = item >> layout->slice_bits, piece = split.quotient * slice + (item & (slice - 1));
        struct entrant chosen = election->elected[place < elites ? place : place - elites];
        uint32_t to = ga_slot(layout, brood->side, (place < elites ? island.first : abroad) + place);
        if (piece == 0)
            keys[to] = chosen.key;
        if (piece < layout->pitch / GA_ROW_ALIGN)
            ga_copy_piece(layout, to, from + chosen.index, piece);
    }
}

#endif
