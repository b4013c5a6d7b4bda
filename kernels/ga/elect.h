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

/* The best of a lane's keys in a ward. With `last`, of those that lose to it. */
TEAM struct entrant elect_in_lane(const struct ga_election *election, uint32_t count, uint32_t ward,
                                  uint32_t lane, const struct entrant *last)
{
    struct entrant best = no_entrant();
    FLATTEN
    for (uint32_t row = 0; row < ELECT_WARD / GANG_LANES; row++) {
        uint32_t i = ward * ELECT_WARD + row * GANG_LANES + lane;
        struct entrant entrant = entrant_of(i < count ? election->keys[i] : UINT64_MAX, i);
        bool wins = (entrant.key < best.key) & (!last || beats(*last, entrant));
        best = wins ? entrant : best;
    }
    return best;
}

/*
 * One gang takes the winners in turn. The next is the new leader of the last one's ward, or the best of the
 * other leaders. It seeks both at once, since a lone gang mostly waits for its own results.
 */
TEAM void elect_in_turn(struct ga_election *election, uint32_t count, uint32_t wards, uint32_t wanted,
                        struct entrant *elected)
{
    struct entrant last = no_entrant();
    EACH_LANE (ward, wards)
        last = winner_of(last, election->leaders[ward]);
    elected[0] = last = gang_winner(last);
    uint32_t first_lane = gang_lane();
    NO_UNROLL
    for (uint32_t place = 1; place < wanted; place++) {
        uint32_t ward = last.index / ELECT_WARD;
        struct entrant heir = no_entrant(), rival = no_entrant();
        EVERY_LANE (lane, first_lane) {
            heir = winner_of(heir, elect_in_lane(election, count, ward, lane, &last));
            rival = winner_of(rival, lane < wards && lane != ward ? election->leaders[lane] : no_entrant());
        }
        heir = gang_winner(heir);
        rival = gang_winner(rival);
        EVERY_LANE (lane, first_lane)
            if (lane == ward)
                election->leaders[lane] = heir;
        elected[place] = last = winner_of(heir, rival);
    }
}

/* Finds the best `wanted` of the first `count` keys, in order. */
TEAM void elect(struct ga_election *election, uint32_t count, uint32_t wanted, struct entrant *elected)
{
    uint32_t wards = (count + ELECT_WARD - 1) / ELECT_WARD;
    team_sync();
    EACH_GANG (ward, wards) {
        struct entrant best = no_entrant();
        EVERY_LANE (lane, gang_lane())
            best = winner_of(best, elect_in_lane(election, count, ward, lane, NULL));
        election->leaders[ward] = gang_winner(best);
    }
    team_sync();
    EACH_GANG (only, 1)
        elect_in_turn(election, count, wards, wanted, elected);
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
