/* Kernels for the tests of a fitness from a kernel. Those that fit work in integers, so they are exact. */
#include <lk_module.h>

#define WEIGHED(name, gene, real)                                                                     \
    LK_KERNEL(name, (i), "a weighted sum of the genes' eighths", LK_READ_ARRAY(gene, genomes, "all"), \
              LK_WRITE(real, fitness, "each one's"), LK_READ_ARRAY(int32_t, weights, "of each gene"), \
              LK_REAL(holes, "a sum that is a multiple of this is NaN"))                              \
    {                                                                                                 \
        int64_t sum = 0;                                                                              \
        for (int64_t k = 0; k < weights_length; k++)                                                  \
            sum += weights[k] * (int64_t)(8 * genomes[i * weights_length + k]);                       \
        fitness[i] = sum % (int64_t)holes ? (real)sum : (real)NAN;                                    \
    }

WEIGHED(of_bits, uint8_t, float)
WEIGHED(of_integers, int32_t, double)
WEIGHED(of_floats, float, float)
WEIGHED(of_doubles, double, double)

#define MISFIT(name, indices, genes, scores)                \
    LK_KERNEL(name, indices, "does not fit", genes, scores) \
    {                                                       \
        (void)genomes, (void)fitness;                       \
    }

MISFIT(has_two_axes, (i, j), LK_READ_ARRAY(double, genomes, ""), LK_WRITE(double, fitness, ""))
MISFIT(changes_genomes, (i), LK_UPDATE_ARRAY(double, genomes, ""), LK_WRITE(double, fitness, ""))
MISFIT(has_a_gene_each, (i), LK_READ(double, genomes, ""), LK_WRITE(double, fitness, ""))
MISFIT(reads_fitness, (i), LK_READ_ARRAY(double, genomes, ""), LK_READ(double, fitness, ""))
MISFIT(counts_fitness, (i), LK_READ_ARRAY(double, genomes, ""), LK_WRITE(int32_t, fitness, ""))
