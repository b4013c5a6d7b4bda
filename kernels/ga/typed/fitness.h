/* The built-in fitness of genes that are numbers, of the type `real`. Each is made of sums over the genes. */

/* sin^2(pi x), which is (1 - cos(2 pi x)) / 2 without the cancellation near whole numbers. */
TEAM real ripple(real x)
{
    /* Taylor's series, as far as the type has digits for it within half of a whole number. */
    const double series[] = {M_PI,
                             -5.16771278004997,
                             2.5501640398773455,
                             -0.5992645293207921,
                             0.08214588661112823,
                             -0.0073704309457143504,
                             0.00046630280576761255,
                             -2.1915353447830217e-05,
                             7.952054001475513e-07,
                             -2.2948428997269873e-08,
                             5.392664662608129e-10};
    enum { TERMS = sizeof(real) == sizeof(float) ? 6 : 11 };
    real near = x - rint(x), square = near * near, sum = (real)series[TERMS - 1];
    FLATTEN
    for (int i = TERMS - 2; i >= 0; i--)
        sum = sum * square + (real)series[i];
    return square * sum * sum;
}

/* A quad's part of the sum that needs no other genes. Every term is 0 for a gene of 0. */
TEAM real own_terms(unsigned fitness, struct quad genes)
{
    real sum = 0;
    FLATTEN
    for (uint32_t i = 0; i < GA_QUAD; i++)
        sum += fitness == LK_FITNESS_ONEMAX ? genes.gene[i] : genes.gene[i] * genes.gene[i];
    if (fitness == LK_FITNESS_RASTRIGIN) {
        FLATTEN
        for (uint32_t i = 0; i < GA_QUAD; i++)
            sum += 20 * ripple(genes.gene[i]);
    }
    return sum;
}

TEAM bool has_further_terms(unsigned fitness)
{
    return fitness == LK_FITNESS_ROSENBROCK || fitness == LK_FITNESS_ACKLEY;
}

/* A quad's part of a second sum, for which the whole genome must be there. */
TEAM real further_terms(const struct ga_layout *layout, const real *genome, uint32_t index)
{
    bool is_ackley = layout->fitness == LK_FITNESS_ACKLEY;
    uint32_t end = lesser((index + 1) * GA_QUAD, layout->genes.value - !is_ackley);
    real sum = 0;
    NO_UNROLL
    for (uint32_t gene = index * GA_QUAD; gene < end; gene++) {
        real x = genome[gene], valley = is_ackley ? 0 : genome[gene + 1] - x * x;
        sum += is_ackley ? ripple(x) : 100 * valley * valley + (1 - x) * (1 - x);
    }
    return sum;
}

TEAM real fitness_from(const struct ga_layout *layout, real own, real further)
{
    if (layout->fitness != LK_FITNESS_ACKLEY)
        return layout->fitness == LK_FITNESS_ROSENBROCK ? further : own;
    real share = (real)reciprocal((double)layout->genes.value);
    return -20 * expm1((real)-0.2 * (real)ga_root(own * share)) - (real)M_E * expm1(-2 * further * share);
}
