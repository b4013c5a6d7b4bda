/* Who a child's parents are, and where their genomes are cut. */
#ifndef KERNELS_GA_MATING_H
#define KERNELS_GA_MATING_H

#include "kernels/ga/chance.h"
#include "kernels/worker/gang.h"

enum { GA_MOST_BROOD = 512 };

enum ga_birth {
    BIRTH_NONE,   /* the place is an elite's or a migrant's */
    BIRTH_AS_IS,  /* it only needs its fitness */
    BIRTH_CLONED, /* from the mother alone, and then mutated */
    BIRTH_CROSSED,
};

struct ga_mating {
    alignas(16) uint32_t parents[2]; /* the slots of the mother and the father */
    uint16_t from, to;               /* the genes between the cuts */
    uint32_t birth;
};

/* The children that one tile makes. */
struct ga_brood {
    alignas(16) int64_t generation; /* theirs */
    uint32_t first, count;          /* individuals */
    uint32_t source, side;          /* the sides of their parents, and their own */
    uint32_t from, to; /* the stretches of their numbers that it breeds, counted through all of them */
    bool is_part;      /* those are only some of one child's */
    bool is_new;       /* they are founders or newcomers, so no place is an elite's or a migrant's */
    bool as_they_are;  /* each is a copy of the individual in its place */
};

/* The slot of the best of some individuals, drawn with replacement. Of equals the first drawn wins. */
TEAM uint32_t ga_tournament(const struct ga_layout *layout, const struct ga_brood *brood, uint32_t child,
                            unsigned purpose)
{
    struct ga_island island = ga_island_of(layout, child);
    uint32_t first = ga_slot(layout, brood->source, island.first), drawn = 0;
    struct entrant best = no_entrant();
    NO_UNROLL
    do {
        layout = anew(layout); /* or Philox's round keys would all be kept in registers */
        struct ga_draw draw = ga_draw(layout->seed, brood->generation, child, purpose, drawn / 4);
        uint64_t keys[4];
        FLATTEN
        for (uint32_t i = 0; i < 4; i++) {
            draw.word[i] = first + ga_below(draw.word[i], island.count);
            keys[i] =
                drawn + i < layout->tournament ? FAR(const uint64_t, layout->keys)[draw.word[i]] : UINT64_MAX;
        }
        FLATTEN
        for (uint32_t i = 0; i < 4; i++)
            best = keys[i] < best.key ? entrant_of(keys[i], draw.word[i]) : best;
        drawn += 4;
    } while (drawn < layout->tournament);
    return best.index;
}

/* Two different numbers below `limit`, which is at least 2, in rising order. */
TEAM void ga_draw_pair(uint32_t first_word, uint32_t second_word, uint32_t limit, uint16_t *low,
                       uint16_t *high)
{
    uint32_t one = ga_below(first_word, limit), other = ga_below(second_word, limit - 1);
    *low = (uint16_t)lesser(one, other);
    *high = (uint16_t)(other < one ? one : other + 1);
}

TEAM bool ga_is_elected(const struct ga_layout *layout, const struct ga_brood *brood, uint32_t individual)
{
    return !brood->is_new && individual - ga_island_of(layout, individual).first <
                                 layout->elites + ga_migrants(layout, brood->generation);
}

/* All of a mating but the parents. */
TEAM struct ga_mating ga_cut(const struct ga_layout *layout, const struct ga_brood *brood, uint32_t child)
{
    uint32_t genes = layout->genes.value;
    struct ga_draw draw = ga_draw(layout->seed, brood->generation, child, FOR_CUTS, 0);
    struct ga_mating mating = {
        {0, 0}, (uint16_t)(1 + ga_below(draw.word[1], genes - 1)), (uint16_t)genes, BIRTH_NONE};
    if (layout->crossover != LK_CROSSOVER_ONE_POINT)
        ga_draw_pair(draw.word[1], draw.word[2], genes + 1, &mating.from, &mating.to);
    if (!ga_is_elected(layout, brood, child))
        mating.birth = brood->as_they_are                                   ? BIRTH_AS_IS
                       : ga_happens(draw.word[0], layout->crossover_chance) ? BIRTH_CROSSED
                                                                            : BIRTH_CLONED;
    return mating;
}

/* The team must sync before it uses them. Different gangs draw the parents and the rest, at the same time. */
TEAM void ga_mate(const struct ga_layout *layout, const struct ga_brood *brood, struct ga_mating *matings)
{
    EACH_FROM_MIDDLE (i, brood->count) {
        struct ga_mating cut = ga_cut(layout, brood, brood->first + i);
        matings[i].from = cut.from;
        matings[i].to = cut.to;
        matings[i].birth = cut.birth;
    }
    EACH (item, 0, 2 * brood->count) {
        uint32_t child = brood->first + item / 2;
        matings[item / 2].parents[item % 2] =
            brood->as_they_are ? ga_slot(layout, brood->source, child)
                               : ga_tournament(layout, brood, child, FOR_MOTHER + item % 2);
    }
}

#endif
