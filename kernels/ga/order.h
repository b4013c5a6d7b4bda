/* A tile of children that are permutations: order crossover, mutation, and the lengths of their tours. */
#ifndef KERNELS_GA_ORDER_H
#define KERNELS_GA_ORDER_H

#include <assert.h>

#include "kernels/ga/mating.h"

enum {
    ORDER_MOST_BROOD = GANGS,
    ORDER_GENES = GA_MOST_CITIES, /* of all the children of a tile */
    ORDER_LEG = 4 * GANG_LANES,   /* genes that a gang finishes at once */
};

/* The positions that a mutation exchanges, or reverses from one to the other. Equal if there is none. */
struct order_change {
    uint16_t low, high;
};

/* Each child has `genes` places in each of the long arrays. */
struct ga_order {
    struct ga_mating matings[ORDER_MOST_BROOD];
    struct order_change changes[ORDER_MOST_BROOD];
    int64_t lengths[ORDER_GENES / ORDER_LEG + ORDER_MOST_BROOD];
    uint32_t awake[ORDER_GENES / 32 + ORDER_MOST_BROOD];
    uint16_t child[ORDER_GENES], father[ORDER_GENES];
    uint16_t in_mother[ORDER_GENES]; /* each gene's position there */
};

static_assert(sizeof(struct ga_brood) + sizeof(struct ga_order) <= ARENA_BYTES, "every card has room for it");

TEAM uint16_t *order_row(const struct ga_layout *layout, uint32_t slot)
{
    return FAR(uint16_t, ga_row(layout, slot));
}

/* Of a position below twice the length. */
TEAM uint32_t order_wrap(uint32_t position, uint32_t genes)
{
    return position < genes ? position : position - genes;
}

TEAM struct order_change order_draw_change(const struct ga_layout *layout, const struct ga_brood *brood,
                                           uint32_t child)
{
    struct ga_draw draw = ga_draw(layout->seed, brood->generation, child, FOR_MUTATING, 0);
    struct order_change change = {0, 0};
    if (!brood->as_they_are && layout->genes.value > 1 &&
        ga_happens(draw.word[0], layout->tours.mutation_chance))
        ga_draw_pair(draw.word[1], draw.word[2], layout->genes.value, &change.low, &change.high);
    return change;
}

/* Where the gene at a position was before the mutation. */
TEAM uint32_t order_origin(const struct ga_layout *layout, struct order_change change, uint32_t position)
{
    bool moves = layout->mutation == LK_MUTATION_SWAP ? position == change.low || position == change.high
                                                      : position >= change.low && position <= change.high;
    return moves ? change.low + change.high - position : position;
}

TEAM void order_fetch_parents(const struct ga_layout *layout, uint32_t children, struct ga_order *order)
{
    uint32_t genes = layout->genes.value;
    EACH (item, 0, children * genes) {
        struct split at = divide(item, &layout->genes);
        struct ga_mating mating = order->matings[at.quotient];
        uint16_t gene = order_row(layout, mating.parents[0])[at.remainder];
        order->father[item] = order_row(layout, mating.parents[1])[at.remainder];
        order->child[item] = gene;
        order->in_mother[at.quotient * genes + gene] = (uint16_t)at.remainder;
    }
    EACH_FROM_LAST (word, children * ga_awake_words(layout))
        order->awake[word] = 0;
}

/* The mother's genes stay between the cuts. The others follow in the father's order, both from the second
 * cut. */
TEAM void order_cross(uint32_t genes, struct ga_mating mating, const uint16_t *father,
                      const uint16_t *in_mother, uint16_t *child)
{
    uint32_t count = mating.to;
    EACH_LANE_AHEAD (i, (genes + GANG_LANES - 1) / GANG_LANES * GANG_LANES) {
        uint16_t gene = father[i < genes ? order_wrap(mating.to + i, genes) : 0];
        bool is_missing = i < genes && (in_mother[gene] < mating.from || in_mother[gene] >= mating.to);
        uint32_t position = gang_number(&count, is_missing);
        if (is_missing)
            child[order_wrap(position, genes)] = gene;
    }
}

/* Writes a leg of a child out, wakes the ends of each edge that its mother lacks, and returns a lane's
 * length. */
TEAM int64_t order_finish_leg(const struct ga_layout *layout, struct ga_order *order, uint32_t child,
                              uint32_t leg, uint16_t *row)
{
    uint32_t genes = layout->genes.value;
    const uint16_t *tour = &order->child[child * genes], *in_mother = &order->in_mother[child * genes];
    uint32_t *awake = &order->awake[child * ga_awake_words(layout)];
    struct order_change change = order->changes[child];
    int64_t length = 0;
    EACH_LANE (i, lesser(ORDER_LEG, genes - leg * ORDER_LEG)) {
        uint32_t position = leg * ORDER_LEG + i, city = tour[order_origin(layout, change, position)];
        uint32_t next = tour[order_origin(layout, change, order_wrap(position + 1, genes))];
        if (layout->fitness == LK_FITNESS_TSP && genes > 1)
            length += FAR(const int32_t, layout->tours.distances)[city * genes + next];
        row[position] = (uint16_t)city;
        bool is_inherited =
            order_wrap(in_mother[city] + 1U, genes) == in_mother[next] ||
            (layout->tours.is_symmetric && order_wrap(in_mother[next] + 1U, genes) == in_mother[city]);
        if (layout->tours.searched && !is_inherited) {
            set_bits(&awake[city / 32], 1U << city % 32);
            set_bits(&awake[next / 32], 1U << next % 32);
        }
    }
    return length;
}

TEAM void breed_orders(const struct ga_layout *layout, const struct ga_brood *brood, struct ga_order *order)
{
    uint32_t genes = layout->genes.value, legs = (genes + ORDER_LEG - 1) / ORDER_LEG;
    uint32_t first = ga_slot(layout, brood->side, brood->first), words = ga_awake_words(layout);
    ga_mate(layout, brood, order->matings);
    EACH_FROM_LAST (child, brood->count)
        order->changes[child] = order_draw_change(layout, brood, brood->first + child);
    team_sync();
    order_fetch_parents(layout, brood->count, order);
    team_sync();
    EACH_GANG (child, brood->count)
        if (order->matings[child].birth == BIRTH_CROSSED)
            order_cross(genes, order->matings[child], &order->father[child * genes],
                        &order->in_mother[child * genes], &order->child[child * genes]);
    team_sync();
    EACH_GANG (item, brood->count * legs) {
        uint32_t child = item / legs;
        if (order->matings[child].birth == BIRTH_NONE)
            continue;
        int64_t length =
            order_finish_leg(layout, order, child, item % legs, order_row(layout, first + child));
        length = gang_sum(length);
        if (gang_leads())
            order->lengths[item] = length;
    }
    if (layout->fitness != LK_FITNESS_TSP)
        return;

    team_sync();
    EACH (child, 0, brood->count) {
        if (order->matings[child].birth == BIRTH_NONE)
            continue;
        int64_t length = 0;
        for (uint32_t leg = 0; leg < legs; leg++)
            length += order->lengths[child * legs + leg];
        FAR(uint64_t, layout->keys)[first + child] = ga_key(layout, (double)length);
    }
    /* No founder has been searched, so all of generation 1 is searched all over, elites too. */
    EACH_FROM_LAST (word, layout->tours.searched ? brood->count * words : 0)
        FAR(uint32_t, layout->tours.awake)
    [brood->first * words + word] = brood->generation == 1
                                        ? UINT32_MAX >> (32 - lesser(genes - word % words * 32, 32))
                                        : order->awake[word];
}

#endif
