/* Putting the user's individuals into a population, and saying why one was refused. */
#include <inttypes.h>

#include "client/population.h"
#include "protocol/element.h"
#include "protocol/genetics.h"

static double gene_at(const void *genome, lk_element element, size_t gene)
{
    switch (element) {
    case LK_U8:
        return ((const uint8_t *)genome)[gene];
    case LK_I32:
        return ((const int32_t *)genome)[gene];
    case LK_F32:
        return ((const float *)genome)[gene];
    default:
        return ((const double *)genome)[gene];
    }
}

/* Each of these sets `fault` if it finds one. */

static void check_bits(const uint8_t *genome, size_t genes, struct cause *fault)
{
    for (size_t gene = 0; gene < genes && !fault->status; gene++)
        if (genome[gene] > 1)
            cause_set(fault, LK_ERR_ARGUMENT, "gene %zu is %d, not 0 or 1", gene, genome[gene]);
}

static void check_permutation(const int32_t *genome, size_t genes, struct cause *fault)
{
    bool seen[GA_MOST_CITIES] = {false};
    for (size_t gene = 0; gene < genes && genes <= GA_MOST_CITIES && !fault->status; gene++) {
        int32_t value = genome[gene];
        if (value < 0 || (size_t)value >= genes)
            cause_set(fault, LK_ERR_ARGUMENT, "gene %zu is %d, outside 0..%zu", gene, value, genes - 1);
        else if (seen[value])
            cause_set(fault, LK_ERR_ARGUMENT, "gene %zu repeats %d, so it is no permutation", gene, value);
        else
            seen[value] = true;
    }
}

/* Only the daemon knows the bounds of a population that was opened, or that has its fitness's usual ones. */
static void check_bounds(lk_population *population, lk_policy policy, const void *genome, struct cause *fault)
{
    const struct traits *traits = &population->traits;
    struct errand errand = {0};
    struct state state;
    if (state_read(population, &errand, policy_without_limits(policy), (bool[PARTS]){[PART_BOUNDS] = true}, 0,
                   &state) == LK_OK) {
        const double *bounds = state.parts[PART_BOUNDS].data;
        int digits = traits->element == LK_F32 ? 8 : 16;
        for (size_t gene = 0; bounds && gene < (size_t)traits->problem.genes && !fault->status; gene++) {
            double value = gene_at(genome, traits->element, gene), low = bounds[2 * gene],
                   high = bounds[2 * gene + 1];
            if (!(value >= low && value <= high))
                cause_set(fault, LK_ERR_ARGUMENT, "gene %zu is %.*g, outside its bounds %.*g..%.*g", gene,
                          digits, value, digits, low, digits, high);
        }
    }
    errand_end(&errand);
}

static lk_status refuse(lk_population *population, lk_policy policy, const void *genomes, size_t index)
{
    const struct traits *traits = &population->traits;
    size_t genes = (size_t)traits->problem.genes;
    const void *genome = (const char *)genomes + index * genes * element_size(traits->element);
    struct cause fault = {LK_OK, "a gene is out of its bounds"};
    if (traits->problem.genome == LK_GENOME_BITS)
        check_bits(genome, genes, &fault);
    else if (traits->problem.genome == LK_GENOME_PERMUTATION)
        check_permutation(genome, genes, &fault);
    else
        check_bounds(population, policy, genome, &fault);
    return fail(&population->held.client->cause, LK_ERR_ARGUMENT,
                "genome %zu: %s (genomes and genes count from 0); nothing was replaced", index, fault.text);
}

lk_status lk_population_put(lk_population *population, lk_policy policy, int64_t first, size_t count,
                            const void *genomes, const double *fitness)
{
    struct cause *cause = &population->held.client->cause;
    const struct traits *traits = &population->traits;
    if (count < 1 || count > (size_t)traits->problem.size)
        return fail(cause, LK_ERR_ARGUMENT, "count is %zu, outside 1..%" PRId64, count, traits->problem.size);
    if (!genomes)
        return fail(cause, LK_ERR_ARGUMENT, "genomes is NULL");
    struct task task = {"ga_put",
                        {{"genomes", traits->element, count * (size_t)traits->problem.genes, genomes},
                         {fitness ? "fitness" : NULL, LK_F64, count, fitness}},
                        lk_arg_integer(first == LK_NONE ? NULL : "first", first)};
    struct errand errand = {0};
    lk_completion completion;
    lk_status status = errand_run(&errand, population, policy, &task, &completion);
    errand_end(&errand);
    if (status > LK_LATE || !completion.results[2].integer)
        return status;
    size_t index = (size_t)completion.results[2].integer - 1;
    if (index >= count)
        return fail(cause, LK_ERR_PROTOCOL, "the daemon refused a genome that it was not given");
    return refuse(population, policy, genomes, index);
}
