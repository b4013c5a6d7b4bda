/* A tile of children whose genes are numbers, of the type `real`: mating, breeding and their fitness. */
#include "kernels/ga/typed/operators.h"

#include "kernels/ga/typed/fitness.h"

enum { STRETCH_QUADS = GA_STRETCH / GA_QUAD };

struct nursery {
    struct ga_mating matings[GA_MOST_BROOD];
    uint32_t mutated[GA_MOST_QUADS / STRETCH_QUADS + GA_MOST_BROOD]; /* a bit for each gene of each stretch */
    real terms[GA_MOST_QUADS + GA_MOST_QUADS / GANG_LANES];          /* of each quad: see term_of() */
    real sums[2][GA_MOST_BROOD];
};

static_assert(sizeof(struct ga_brood) + sizeof(struct nursery) <= ARENA_BYTES, "every card has room for it");

/* The gaps let threads that add up one child each read from different banks. */
TEAM real *term_of(struct nursery *nursery, uint32_t item)
{
    return &nursery->terms[item + item / GANG_LANES];
}

TEAM void add_terms(const struct ga_layout *layout, uint32_t children, struct nursery *nursery, real *sums)
{
    uint32_t quads = layout->numbers.quads.value;
    team_sync();
    if (quads <= GANG_LANES) {
        EACH (child, 0, children) {
            real sum = 0;
            UNROLL_4
            for (uint32_t i = 0; i < quads; i++)
                sum += *term_of(nursery, child * quads + i);
            sums[child] = sum;
        }
        return;
    }
    EACH_GANG (child, children) {
        real sum = 0;
        EACH_LANE_AHEAD (i, quads)
            sum += *term_of(nursery, child * quads + i);
        sum = gang_sum(sum);
        if (gang_leads())
            sums[child] = sum;
    }
    team_sync();
}

TEAM struct quad *quads_of(const struct ga_layout *layout, uint32_t slot)
{
    return FAR(struct quad, ga_row(layout, slot));
}

/* Mutations do not depend on the parents, so they are drawn while those are. Each waits in its gene's place.
 */
TEAM void draw_mutations(const struct ga_layout *layout, const struct ga_brood *brood, uint32_t *mutated)
{
    EACH_FROM_LAST (offset, brood->to - brood->from) {
        uint32_t item = brood->from + offset;
        struct split at = divide(item, &layout->numbers.stretches);
        uint32_t child = brood->first + at.quotient, genes = 0;
        real *row = FAR(real, ga_row(layout, ga_slot(layout, brood->side, child)));
        struct mutations mutations = first_mutation(layout, brood->generation, child, at.remainder);
        mutations.end = brood->as_they_are || ga_is_elected(layout, brood, child) ? 0 : mutations.end;
        NO_UNROLL
        for (; mutations.gene < mutations.end;
             next_mutation(anew(layout), brood->generation, child, &mutations)) {
            row[mutations.gene] = mutation_share(layout, mutations.draw);
            genes |= 1U << mutations.gene % GA_STRETCH;
        }
        mutated[item] = genes;
    }
}

/* The genes past a genome's end have the bounds 0 and 0, and so stay 0. */
TEAM struct quad conceive(const struct ga_layout *layout, const struct ga_brood *brood, uint32_t child,
                          uint32_t index, struct ga_mating mating, uint32_t mutated)
{
    struct quad *own = &quads_of(layout, ga_slot(layout, brood->side, child))[index];
    const struct quad_bounds *bounds = FAR(const struct quad_bounds, layout->numbers.bounds) + index;
    struct quad genes = quads_of(layout, mating.parents[0])[index];
    struct quad father = quads_of(layout, mating.parents[1])[index];
    /* Those of f32 travel with the parents. Those of f64 would take too many registers meanwhile. */
    struct quad_bounds early = *bounds;
    real share = mutated ? own->gene[lowest_bit(mutated)] : 0;
    if (mating.birth == BIRTH_CROSSED)
        genes = cross(layout, brood->generation, child, index, mating, genes, father,
                      sizeof(real) == sizeof(float) ? &early : bounds);
    NO_UNROLL
    while (mutated) {
        /* To index the genes by `at` would move them out of registers. */
        uint32_t at = lowest_bit(mutated);
        real value = 0;
        FLATTEN
        for (uint32_t i = 0; i < GA_QUAD; i++)
            value = i == at ? genes.gene[i] : value;
        value = mutant(layout, value, share, bounds->low.gene[at], bounds->high.gene[at]);
        FLATTEN
        for (uint32_t i = 0; i < GA_QUAD; i++)
            genes.gene[i] = i == at ? value : genes.gene[i];
        mutated &= mutated - 1;
        share = mutated ? own->gene[lowest_bit(mutated)] : 0;
    }
    return *own = genes;
}

TEAM void breed_numbers(const struct ga_layout *layout, const struct ga_brood *brood, struct nursery *nursery)
{
    draw_mutations(layout, brood, nursery->mutated);
    ga_mate(anew(layout), brood, nursery->matings);
    uint32_t first = ga_slot(layout, brood->side, brood->first);
    uint32_t items = lesser(brood->count * layout->numbers.quads.value, brood->to * STRETCH_QUADS);
    team_sync();
    EACH (item, brood->from * STRETCH_QUADS, items) {
        struct split at = divide(item, &layout->numbers.quads);
        struct ga_mating mating = nursery->matings[at.quotient];
        uint32_t stretch = at.quotient * layout->numbers.stretches.value + at.remainder / STRETCH_QUADS;
        uint32_t mutated =
            nursery->mutated[stretch] >> at.remainder % STRETCH_QUADS * GA_QUAD & ((1 << GA_QUAD) - 1);
        *term_of(nursery, item) =
            mating.birth == BIRTH_NONE
                ? 0
                : own_terms(layout->fitness, conceive(layout, brood, brood->first + at.quotient, at.remainder,
                                                      mating, mutated));
    }
    if (layout->fitness == LK_FITNESS_OWN || brood->is_part)
        return;

    add_terms(layout, brood->count, nursery, nursery->sums[0]);
    bool has_further = has_further_terms(layout->fitness);
    if (has_further) {
        team_sync();
        EACH (item, 0, items) {
            struct split at = divide(item, &layout->numbers.quads);
            if (nursery->matings[at.quotient].birth != BIRTH_NONE)
                *term_of(nursery, item) =
                    further_terms(layout, FAR(const real, ga_row(layout, first + at.quotient)), at.remainder);
        }
        add_terms(layout, brood->count, nursery, nursery->sums[1]);
    }
    /* Without a sync in add_terms(), a thread reads only the sums that it wrote. */
    EACH (child, 0, brood->count) {
        uint64_t *key = FAR(uint64_t, layout->keys) + first + child;
        real further = has_further ? nursery->sums[1][child] : 0;
        if (nursery->matings[child].birth != BIRTH_NONE)
            *key = ga_key(layout, fitness_from(layout, nursery->sums[0][child], further));
    }
}
