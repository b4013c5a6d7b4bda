/*
 * One step of local search on a tour, by a gang: the best 2-opt or Or-opt move that joins a city to one of
 * its near neighbours. A tour and its waking cities decide the next step, so a search may pause between any
 * two.
 */
#ifndef KERNELS_GA_MOVES_H
#define KERNELS_GA_MOVES_H

#include "kernels/ga/layout.h"
#include "kernels/worker/gang.h"

enum { LONGEST_STRETCH = 3 }; /* of cities that Or-opt moves */

struct tour {
    uint16_t *cities, *positions;
    uint32_t *awake;
    uint32_t length;
};

/*
 * The city leaves the one after it, and is joined to `neighbour`. With a stretch of 0 that is 2-opt. Else so
 * many cities, back from this one, move in between the neighbour and the city before it, or if they turn
 * round, after it. `backward` exchanges before and after.
 */
struct move {
    uint32_t neighbour, stretch;
    bool backward, turns;
};

TEAM uint32_t move_pack(struct move move)
{
    return move.neighbour << 4 | move.stretch << 2 | (uint32_t)move.backward << 1 | (uint32_t)move.turns;
}

TEAM struct move move_unpack(uint32_t word)
{
    struct move move = {word >> 4, word >> 2 & 3, (word & 2) != 0, (word & 1) != 0};
    return move;
}

/* `steps` is at most the tour's length. */
TEAM uint32_t tour_step(const struct tour *tour, uint32_t position, uint32_t steps, bool backward)
{
    position += backward ? tour->length - steps : steps;
    return position < tour->length ? position : position - tour->length;
}

TEAM uint32_t tour_city(const struct tour *tour, uint32_t position, uint32_t steps, bool backward)
{
    return tour->cities[tour_step(tour, position, steps, backward)];
}

/* The steps forward from one position to another. */
TEAM uint32_t tour_span(const struct tour *tour, uint32_t from, uint32_t to)
{
    return tour_step(tour, to, from, true);
}

TEAM int64_t tour_edge(const struct ga_layout *layout, uint32_t from, uint32_t to, bool backward)
{
    uint32_t cities = layout->genes.value;
    return FAR(const int32_t, layout->tours.distances)[backward ? to * cities + from : from * cities + to];
}

TEAM struct entrant move_entrant(struct move move, int64_t gain, bool is_possible)
{
    return is_possible && gain > 0 ? entrant_of(~(uint64_t)gain, move_pack(move)) : no_entrant();
}

/* The best of the moves with one neighbour, direction and turn. Its key is the complement of its gain. */
TEAM struct entrant try_moves(const struct ga_layout *layout, const struct tour *tour, uint32_t city,
                              uint32_t option)
{
    struct ga_neighbour near =
        FAR(const struct ga_neighbour, layout->tours.neighbours)[city * 2 * GA_NEIGHBOURS + option / 2];
    struct move move = {near.city, 0, option >= 2 * GA_NEIGHBOURS, option % 2 != 0};
    uint32_t here = tour->positions[city], there = tour->positions[near.city];
    uint32_t after = tour_city(tour, here, 1, move.backward);
    int64_t start = tour_edge(layout, city, after, move.backward) - near.distance;
    /* A move that gains has a new edge shorter than the old one beside it, from where it will be found. */
    if (start <= 0 || (move.turns && !layout->tours.is_symmetric))
        return no_entrant();

    uint32_t partner = tour_city(tour, there, 1, move.backward == move.turns);
    uint32_t behind = move.backward ? tour_span(tour, here, there) : tour_span(tour, there, here);
    start += tour_edge(layout, partner, near.city, move.backward);
    struct entrant best = move_entrant(move, start - tour_edge(layout, after, partner, false), move.turns);
    FLATTEN
    for (move.stretch = 1; move.stretch <= LONGEST_STRETCH; move.stretch++) {
        uint32_t last = tour_city(tour, here, move.stretch - 1, !move.backward);
        uint32_t before = tour_city(tour, here, move.stretch, !move.backward);
        int64_t gain = start + tour_edge(layout, before, last, move.backward) -
                       tour_edge(layout, before, after, move.backward) -
                       tour_edge(layout, partner, last, move.backward);
        /* Neither the neighbour nor its partner may be in the stretch. */
        best = winner_of(
            best, move_entrant(move, gain,
                               behind >= move.stretch + move.turns && move.stretch + 2 <= tour->length));
    }
    return best;
}

TEAM void tour_reverse(const struct tour *tour, uint32_t from, uint32_t count)
{
    gang_sync();
    EACH_LANE (i, count / 2) {
        uint32_t left = tour_step(tour, from, i, false), right = tour_step(tour, from, count - 1 - i, false);
        uint16_t one = tour->cities[left], other = tour->cities[right];
        tour->cities[left] = other;
        tour->cities[right] = one;
        tour->positions[other] = (uint16_t)left;
        tour->positions[one] = (uint16_t)right;
    }
}

TEAM void tour_wake(const struct tour *tour, uint32_t position, uint32_t steps, bool backward)
{
    uint32_t city = tour_city(tour, position, steps, backward);
    tour->awake[city / 32] |= 1U << city % 32;
}

/* Every move is a few reversals, on whichever side of the tour is shorter. */
TEAM void make_move(const struct tour *tour, uint32_t city, struct move move)
{
    uint32_t here = tour->positions[city], there = tour->positions[move.neighbour];
    bool partner_is_before = move.backward == move.turns;
    if (gang_leads()) {
        tour_wake(tour, here, 1, move.backward);
        tour_wake(tour, there, 0, false);
        tour_wake(tour, there, 1, partner_is_before);
        NO_UNROLL
        for (uint32_t steps = move.stretch ? move.stretch - 1 : 1; steps <= move.stretch; steps++)
            tour_wake(tour, here, steps, !move.backward);
    }
    uint32_t past_gap = tour_step(tour, there, !partner_is_before, false);
    uint32_t past_city = tour_step(tour, here, move.backward ? move.stretch : 1, false);
    uint32_t ahead = tour_span(tour, past_city, past_gap), behind = tour->length - move.stretch - ahead;
    uint32_t first = tour_step(tour, past_city, move.stretch, true);
    if (!move.stretch) {
        tour_reverse(tour, ahead <= behind ? past_city : past_gap, lesser(ahead, behind));
    } else if (ahead <= behind) {
        tour_reverse(tour, first, move.stretch + ahead);
        tour_reverse(tour, first, ahead);
        tour_reverse(tour, tour_step(tour, first, ahead, false), move.turns ? 0 : move.stretch);
    } else {
        tour_reverse(tour, past_gap, behind + move.stretch);
        tour_reverse(tour, tour_step(tour, past_gap, move.stretch, false), behind);
        tour_reverse(tour, past_gap, move.turns ? 0 : move.stretch);
    }
}

/* The lowest city that is awake, or UINT32_MAX. */
TEAM uint32_t tour_next_awake(const struct tour *tour)
{
    uint32_t city = UINT32_MAX;
    EACH_LANE (word, (tour->length + 31) / 32)
        if (tour->awake[word]) {
            city = word * 32 + lowest_bit(tour->awake[word]);
            break;
        }
    return gang_least(city);
}

/* Makes the city's best move and returns the gain, or else puts the city to sleep. */
TEAM int64_t tour_improve_at(const struct ga_layout *layout, const struct tour *tour, uint32_t city)
{
    struct entrant best = no_entrant();
    /* Up to three cities have two tours at most, which breeding finds. */
    if (tour->length > LONGEST_STRETCH)
        EACH_LANE (option, 4 * GA_NEIGHBOURS)
            best = winner_of(best, try_moves(layout, tour, city, option));
    best = gang_winner(best);
    gang_sync();
    if (best.key != UINT64_MAX)
        make_move(tour, city, move_unpack(best.index));
    else if (gang_leads())
        tour->awake[city / 32] &= ~(1U << city % 32);
    gang_sync();
    return (int64_t)~best.key;
}

#endif
