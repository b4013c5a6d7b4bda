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
    FLATTEN
    for (uint32_t i = 0; i < GA_QUAD; i++)
        genes.gene[i] = confine(layout, simulated_binary(layout, genes.gene[i], father.gene[i], draw.word[i]),
                                bounds->low.gene[i], bounds->high.gene[i]);
    return genes;
}

/*
 * The mutations of a stretch of a genome, one after another while `gene` is below `end`. The gaps between
 * them are drawn, so genes that stay as they are cost nothing.
 */
struct mutations {
    uint32_t gene, end;
    struct ga_draw draw; /* words 0 and 1 decide the gene's mutation, and word 3 the gap after it */
};

TEAM struct mutations first_mutation(const struct ga_layout *layout, int64_t generation, uint32_t child,
                                     uint32_t stretch)
{
    struct ga_draw draw = ga_draw(layout->seed, generation, child, FOR_MUTATING, stretch);
    struct mutations mutations = {stretch * GA_STRETCH + ga_gap(draw.word[2], layout->numbers.gap_scale),
                                  lesser((stretch + 1) * GA_STRETCH, layout->genes.value), draw};
    return mutations;
}

TEAM void next_mutation(const struct ga_layout *layout, int64_t generation, uint32_t child,
                        struct mutations *mutations)
{
    mutations->gene += 1 + ga_gap(mutations->draw.word[3], layout->numbers.gap_scale);
    if (mutations->gene < mutations->end)
        mutations->draw = ga_draw(layout->seed, generation, child, FOR_MUTANT, mutations->gene);
}

/* As a share of the gene's range: where a reset puts it, or how far it moves. */
TEAM real mutation_share(const struct ga_layout *layout, struct ga_draw draw)
{
    float fraction = ga_fraction(draw.word[0]);
    if (layout->mutation == LK_MUTATION_GAUSSIAN)
        return layout->numbers.sigma * ga_normal(fraction, ga_fraction(draw.word[1]));
    if (layout->mutation != LK_MUTATION_POLYNOMIAL)
        return (real)ga_fine_fraction(draw.word[0], draw.word[1]);
    float step = 1 - ga_power(fraction, layout->numbers.mutation_power);
    return draw.word[0] & 1 ? step : -step;
}

TEAM real mutant(const struct ga_layout *layout, real value, real share, real low, real high)
{
    real step = (high - low) * share;
    if (layout->mutation == LK_MUTATION_FLIP)
        return high - value;
    if (layout->mutation == LK_MUTATION_RESET)
        return confine(layout, low + (layout->is_whole ? floor(step + share) : step), low, high);
    /* Rounding would undo most steps in a narrow range. */
    if (layout->is_whole && fabs(step) < 1)
        step = copysign((real)1, step);
    return confine(layout, value + step, low, high);
}
