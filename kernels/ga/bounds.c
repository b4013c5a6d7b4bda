/* The bounds of genes that are numbers. */
#include <inttypes.h>
#include <math.h>

#include "kernels/buffer/buffer.h"
#include "kernels/ga/genes.h"
#include "kernels/ga/population.h"

/* As the literature has them. */
static const double usual[][2] = {[LK_FITNESS_ONEMAX] = {0, 1},
                                  [LK_FITNESS_SPHERE] = {-5.12, 5.12},
                                  [LK_FITNESS_RASTRIGIN] = {-5.12, 5.12},
                                  [LK_FITNESS_ROSENBROCK] = {-2.048, 2.048},
                                  [LK_FITNESS_ACKLEY] = {-32.768, 32.768}};

static bool has_range(const union value *arguments)
{
    return arguments[LOW].real != INFINITY || arguments[HIGH].real != -INFINITY;
}

bool bounds_are_given(const union value *arguments)
{
    return has_range(arguments) || arguments[BOUNDS].body;
}

/* The nearest value that a gene can have, from a bound towards the other. */
static double inward(const struct ga_layout *layout, double bound, bool is_high)
{
    if (layout->is_whole)
        return (is_high ? floor(bound) : ceil(bound)) + 0.0;
    if (layout->storage == GA_F64)
        return bound;
    float near = (float)bound;
    return (is_high ? near > bound : near < bound) ? nextafterf(near, is_high ? -INFINITY : INFINITY) : near;
}

static lk_status set_bounds(const struct ga_layout *layout, void *table, uint32_t gene, const double *pair,
                            struct cause *cause)
{
    /* A range must not overflow either. */
    double most = layout->is_whole ? INT32_MAX : layout->storage == GA_F32 ? 1e38 : 1e307;
    double least = layout->is_whole ? INT32_MIN : -most;
    if (pair[0] > pair[1])
        return fail(cause, LK_ERR_ARGUMENT,
                    "the bounds are reversed: low is %.10g, above high, which is %.10g", pair[0], pair[1]);
    if (!(pair[0] >= least && pair[1] <= most))
        return fail(cause, LK_ERR_ARGUMENT,
                    "low is %.10g and high %.10g, but bounds must be from %.10g to %.10g", pair[0], pair[1],
                    least, most);
    double low = inward(layout, pair[0], false), high = inward(layout, pair[1], true);
    if (low > high)
        return fail(cause, LK_ERR_ARGUMENT, "no %s lies within the bounds %.17g and %.17g",
                    layout->is_whole ? "integer" : "f32", pair[0], pair[1]);
    ga_stored_set(layout, table, ga_low_index(gene), low);
    ga_stored_set(layout, table, ga_low_index(gene) + GA_QUAD, high);
    return LK_OK;
}

static lk_status check_sources(const union value *arguments, lk_genome genome, const struct ga_layout *layout,
                               struct cause *cause)
{
    const struct buffer *each = arguments[BOUNDS].body;
    if (each && has_range(arguments))
        return fail(cause, LK_ERR_ARGUMENT, "give bounds, or low and high, but not both");
    if (each)
        return buffer_expect(each, "bounds", LK_F64, 2 * (uint64_t)layout->genes.value,
                             "a low and a high for each gene", cause);
    if ((arguments[LOW].real == INFINITY) != (arguments[HIGH].real == -INFINITY))
        return fail(cause, LK_ERR_ARGUMENT, "give both low and high");
    if (!has_range(arguments) && layout->fitness == LK_FITNESS_OWN && genome != LK_GENOME_BITS)
        return fail(cause, LK_ERR_ARGUMENT, "%s with an own fitness need bounds, or low and high",
                    genome_names[genome]);
    return LK_OK;
}

lk_status bounds_make(struct maker *maker, const union value *arguments, lk_genome genome,
                      const struct ga_layout *layout, const void **bounds)
{
    struct cause *cause = maker->cause;
    const struct buffer *each = arguments[BOUNDS].body;
    const double given[] = {arguments[LOW].real, arguments[HIGH].real};
    const double *pairs = genome == LK_GENOME_BITS ? usual[LK_FITNESS_ONEMAX]
                          : has_range(arguments)   ? given
                                                   : usual[layout->fitness];
    void *table = NULL;
    if (check_sources(arguments, genome, layout, cause) ||
        (each && !(pairs = maker_fetch(maker, each->block))) ||
        !(table = maker->borrow(maker, 2 * (size_t)layout->pitch)))
        return cause->status;
    for (uint32_t gene = 0; gene < layout->genes.value; gene++)
        if (set_bounds(layout, table, gene, each ? &pairs[2 * (size_t)gene] : pairs, cause) != LK_OK)
            return each ? fail(cause, cause->status, "gene %" PRIu32 ": %s", gene, cause->text)
                        : cause->status;
    *bounds = table;
    return LK_OK;
}
