#include "client/lkctl/ga/values.h"

#include <float.h>

#include "protocol/genetics.h"

static bool take_pair(const char **text, double *low, double *high)
{
    if (!value_take_real(text, low) || **text != ':')
        return false;
    ++*text;
    return value_take_real(text, high) && *low <= *high;
}

size_t bounds_read(const char *text, double *bounds)
{
    size_t count = 0;
    for (double low, high; take_pair(&text, &low, &high); text++) {
        if (bounds) {
            bounds[2 * count] = low;
            bounds[2 * count + 1] = high;
        }
        count++;
        if (*text != ',')
            return *text == '\0' ? count : 0;
    }
    return 0;
}

static bool parse_bounds(const char *text, void *field)
{
    *(const char **)field = text;
    return bounds_read(text, NULL) > 0;
}

const struct value_type bounds_type = {
    "LOW:HIGH with the lower number first, such as -5:5, or one of those for each gene as in 0:1,-2:2",
    .parse = parse_bounds};

_Static_assert(GA_MOST_GENES == 16384 && GA_MOST_SIZE == 1048576 && GA_MOST_TOURNAMENT == 16 &&
                   GA_MOST_KEPT == 32 && GA_MOST_ISLANDS == 1024,
               "the texts below give these limits");

const struct value_type genes_type = {"a whole number from 1 to 16384", .integers = {1, GA_MOST_GENES}};
const struct value_type population_type = {"a whole number from 2 to 1048576", .integers = {2, GA_MOST_SIZE}};
const struct value_type seed_type = {"a whole number of 64 bits", .integers = {INT64_MIN, INT64_MAX}};
/* A job counts them in a double. */
const struct value_type generations_type = {"a whole number from 0 to 10^15",
                                            .integers = {0, 1000000000000000}};
const struct value_type tournament_type = {"a whole number from 1 to 16",
                                           .integers = {1, GA_MOST_TOURNAMENT}};
const struct value_type kept_type = {"a whole number from 0 to 32", .integers = {0, GA_MOST_KEPT},
                                     .zero_is_none = true};
const struct value_type islands_type = {"a whole number from 1 to 1024", .integers = {1, GA_MOST_ISLANDS}};

const struct value_type fitness_type = {"a finite number", .reals = {-DBL_MAX, DBL_MAX}};
const struct value_type rate_type = {"a number from 0 to 1", .reals = {0, 1}, .zero_is_none = true};
const struct value_type eta_type = {"a finite number from 0 up", .reals = {0, DBL_MAX}, .zero_is_none = true};
const struct value_type sigma_type = {"a number above 0, up to 1", .reals = {DBL_MIN, 1}};

const struct value_type problem_type = {"onemax, sphere, rastrigin, rosenbrock, ackley or tsp",
                                        .names = fitness_names};
const struct value_type genome_type = {"auto, bits, integers, reals or permutation", .names = genome_names};
const struct value_type crossover_type = {"auto, one-point, two-point, uniform, sbx or order",
                                          .names = crossover_names};
const struct value_type mutation_type = {"auto, flip, reset, gaussian, polynomial, swap or inversion",
                                         .names = mutation_names};
const struct value_type local_search_type = {"auto, on or off", .names = local_search_names};
