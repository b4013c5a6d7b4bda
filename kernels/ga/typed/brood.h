/* A tile of children whose genes are numbers, of the type `real`: mating, breeding and their fitness. */
#include "kernels/ga/typed/operators.h"

#include "kernels/ga/typed/fitness.h"

struct nursery {
    struct ga_mating matings[GA_MOST_BROOD];
    real terms[GA_MOST_GENES / GA_QUAD]; /* of each quad of each child */
    real sums[2][GA_MOST_BROOD];
};

static_assert(sizeof(struct nursery) <= ARENA_BYTES, "every card has room for it");

TEAM void add_terms(const struct ga_layout *layout, uint32_t children, const real *terms, real *sums)
{
    uint32_t quads = layout->numbers.quads.value;
    team_sync();
    if (quads <= GANG_LANES) {
        EACH (child, 0, children) {
            real sum = 0;
            for (uint32_t i = 0; i < quads; i++)
                sum += terms[child * quads + i];
            sums[child] = sum;
        }
        return;
    }
    EACH_GANG (child, children) {
        real sum = 0;
        EACH_LANE (i, quads)
            sum += terms[child * quads + i];
        sum = gang_sum(sum);
        if (gang_leads())
            sums[child] = sum;
    }
    team_sync();
}

TEAM void breed_numbers(const struct ga_layout *layout, const struct ga_brood *brood, struct nursery *nursery)
{
    uint32_t first = ga_slot(layout, brood->side, brood->first);
    uint32_t items = brood->count * layout->numbers.quads.value;
    ga_mate(layout, brood, nursery->matings);
    team_sync();
    EACH (item, 0, items) {
        struct split at = divide(item, &layout->numbers.quads);
        struct ga_mating mating = nursery->matings[at.quotient];
        nursery->terms[item] = 0;
        if (mating.birth == BIRTH_NONE)
            continue;
        struct quad genes =
            conceive(layout, brood->generation, brood->first + at.quotient, at.remainder, mating);
        quads_of(layout, first + at.quotient)[at.remainder] = genes;
        nursery->terms[item] = own_terms(layout->fitness, genes);
    }
    if (layout->fitness == LK_FITNESS_OWN)
        return;

    add_terms(layout, brood->count, nursery->terms, nursery->sums[0]);
    bool has_further = has_further_terms(layout->fitness);
    if (has_further) {
        team_sync();
        EACH (item, 0, items) {
            struct split at = divide(item, &layout->numbers.quads);
            if (nursery->matings[at.quotient].birth != BIRTH_NONE)
                nursery->terms[item] =
                    further_terms(layout, FAR(const real, ga_row(layout, first + at.quotient)), at.remainder);
        }
        add_terms(layout, brood->count, nursery->terms, nursery->sums[1]);
    }
    /* Without a sync in add_terms(), a thread reads only the sums that it wrote. */
    EACH (child, 0, brood->count)
        if (nursery->matings[child].birth != BIRTH_NONE)
            FAR(uint64_t, layout->keys)
            [first + child] = ga_key(layout, fitness_from(layout, nursery->sums[0][child],
                                                          has_further ? nursery->sums[1][child] : 0));
}
