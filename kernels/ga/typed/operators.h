/* Crossover and mutation of genes that are numbers, of the type `real`. How far a gene moves is drawn in f32.
 */

struct quad {
    alignas(16) real gene[GA_QUAD];
};

struct quad_bounds {
    struct quad low, high;
};

/* The value, made whole if genes are, and brought within the bounds. */
TEAM real confine(const struct ga_layout *layout, real value, real low, real high)
{
    value = layout->is_whole ? rint(value) : value;
    return value >= high ? high : value >= low ? value : low;
}

/* Each gene is the mother's with even odds. Else it is one of the two that lie evenly about the parents'
 * mean. */
TEAM real simulated_binary(const struct ga_layout *layout, real mother, real father, uint32_t word)
{
    float power = layout->numbers.crossover_power;
    float spread = ga_power(ga_fraction(word), word & 1 ? power : -power);
    float share = 0.5F + (word & 2 ? 0.5F : -0.5F) * spread;
    return word & 4 ? mother : mother + (father - mother) * share;
}

TEAM struct quad cross(const struct ga_layout *layout, int64_t generation, uint32_t child, uint32_t index,
                       struct ga_mating mating, struct quad genes, struct quad father,
                       const struct quad_bounds *bounds)
{
    if (layout->crossover == LK_CROSSOVER_ONE_POINT || layout->crossover == LK_CROSSOVER_TWO_POINT) {
        FLATTEN
        for (uint32_t i = 0; i < GA_QUAD; i++)
            if (index * GA_QUAD + i >= mating.from && index * GA_QUAD + i < mating.to)
                genes.gene[i] = father.gene[i];
        return genes;
    }
    struct ga_draw draw = ga_draw(layout->seed, generation, child, FOR_CROSSING, index);
    if (layout->crossover == LK_CROSSOVER_UNIFORM) {
        FLATTEN
        for (uint32_t i = 0; i < GA_QUAD; i++)
            genes.gene[i] = draw.word[i] & 1 ? father.gene[i] : genes.gene[i];
        return genes;
    }
    struct quad_bounds within = *bounds;
    FLATTEN
    for (uint32_t i = 0; i < GA_QUAD; i++)
        genes.gene[i] = confine(layout, simulated_binary(layout, genes.gene[i], father.gene[i], draw.word[i]),
                                within.low.gene[i], within.high.gene[i]);
    return genes;
}

/* As a share of the gene's range. */
TEAM float mutation_step(const struct ga_layout *layout, struct ga_draw draw)
{
    float fraction = ga_fraction(draw.word[0]);
    if (layout->mutation == LK_MUTATION_GAUSSIAN)
        return layout->numbers.sigma * ga_normal(fraction, ga_fraction(draw.word[1]));
    float step = 1 - ga_power(fraction, layout->numbers.mutation_power);
    return draw.word[0] & 1 ? step : -step;
}

TEAM real mutant(const struct ga_layout *layout, struct ga_draw draw, real value, real low, real high)
{
    if (layout->mutation == LK_MUTATION_RESET)
        return confine(layout, (real)ga_anywhere(draw, low, high, layout->is_whole), low, high);
    real step = (high - low) * mutation_step(layout, draw);
    /* Rounding would undo most steps in a narrow range. */
    if (layout->is_whole && fabs(step) < 1)
        step = copysign((real)1, step);
    return confine(layout, value + step, low, high);
}

TEAM struct quad mutate(const struct ga_layout *layout, int64_t generation, uint32_t child, uint32_t index,
                        struct quad genes, const struct quad_bounds *bounds)
{
    struct ga_draw draw = ga_draw(layout->seed, generation, child, FOR_MUTATING, index);
    uint32_t chosen = 0;
    FLATTEN
    for (uint32_t i = 0; i < GA_QUAD; i++)
        chosen |= (uint32_t)ga_happens(draw.word[i], layout->mutation_chance) << i;
    NO_UNROLL
    for (; chosen; chosen &= chosen - 1) {
        uint32_t at = lowest_bit(chosen);
        real low = bounds->low.gene[at], high = bounds->high.gene[at], value = 0;
        /* To index the genes by `at` would move them out of registers. */
        FLATTEN
        for (uint32_t i = 0; i < GA_QUAD; i++)
            value = i == at ? genes.gene[i] : value;
        value =
            layout->mutation == LK_MUTATION_FLIP
                ? high - value
                : mutant(layout, ga_draw(layout->seed, generation, child, FOR_MUTANT, index * GA_QUAD + at),
                         value, low, high);
        FLATTEN
        for (uint32_t i = 0; i < GA_QUAD; i++)
            genes.gene[i] = i == at ? value : genes.gene[i];
    }
    return genes;
}

TEAM struct quad *quads_of(const struct ga_layout *layout, uint32_t slot)
{
    return FAR(struct quad, ga_row(layout, slot));
}

/* A quad of a child. The genes past a genome's end have the bounds 0 and 0, and so stay 0. */
TEAM struct quad conceive(const struct ga_layout *layout, int64_t generation, uint32_t child, uint32_t index,
                          struct ga_mating mating)
{
    const struct quad_bounds *bounds = FAR(const struct quad_bounds, layout->numbers.bounds) + index;
    struct quad genes = quads_of(layout, mating.parents[0])[index];
    if (mating.birth == BIRTH_CROSSED)
        genes = cross(layout, generation, child, index, mating, genes,
                      quads_of(layout, mating.parents[1])[index], bounds);
    return mating.birth == BIRTH_AS_IS ? genes : mutate(layout, generation, child, index, genes, bounds);
}
