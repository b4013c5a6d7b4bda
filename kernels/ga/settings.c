/* The defaults of a population's settings, and which of them go together. */
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "kernels/ga/population.h"

#define BIT(number) (1U << (number))

enum {
    CUTS = BIT(LK_CROSSOVER_ONE_POINT) | BIT(LK_CROSSOVER_TWO_POINT) | BIT(LK_CROSSOVER_UNIFORM),
    BLENDS = CUTS | BIT(LK_CROSSOVER_SBX),
    ORDERS = BIT(LK_CROSSOVER_ORDER),
    BIT_CHANGES = BIT(LK_MUTATION_FLIP) | BIT(LK_MUTATION_RESET),
    REORDERS = BIT(LK_MUTATION_SWAP) | BIT(LK_MUTATION_INVERSION),
    STEPS = BIT(LK_MUTATION_RESET) | BIT(LK_MUTATION_GAUSSIAN) | BIT(LK_MUTATION_POLYNOMIAL),
};

/* Which operators suit a genome, and which is its default. */
struct operators {
    unsigned suitable, usual;
};

static const struct habits {
    struct operators crossover, mutation;
    double mutations; /* in a child, on average */
} habits[] = {
    [LK_GENOME_BITS] = {{CUTS, LK_CROSSOVER_UNIFORM}, {BIT_CHANGES, LK_MUTATION_FLIP}, 1},
    [LK_GENOME_INTEGERS] = {{BLENDS, LK_CROSSOVER_SBX}, {STEPS, LK_MUTATION_POLYNOMIAL}, 0.5},
    [LK_GENOME_REALS] = {{BLENDS, LK_CROSSOVER_SBX}, {STEPS, LK_MUTATION_POLYNOMIAL}, 0.5},
    [LK_GENOME_PERMUTATION] = {{ORDERS, LK_CROSSOVER_ORDER}, {REORDERS, LK_MUTATION_INVERSION}, 0.3},
};

enum {
    USUAL_KEPT = 2, /* elites, and migrants */
    USUAL_TOURNAMENT = 4,
    SEARCH_TOURNAMENT = 2, /* local search makes all tours good, so variety is worth more than pressure */
};

static lk_status resolve_problem(union value *settings, struct cause *cause)
{
    int64_t fitness = settings[FITNESS].integer, *genome = &settings[GENOME].integer;
    int64_t genes = settings[GENES].integer, size = settings[SIZE].integer;
    if (*genome == LK_GENOME_AUTO)
        *genome = fitness == LK_FITNESS_ONEMAX ? LK_GENOME_BITS
                  : fitness == LK_FITNESS_TSP  ? LK_GENOME_PERMUTATION
                                               : LK_GENOME_REALS;
    if (settings[GOAL].integer == LK_GOAL_AUTO)
        settings[GOAL].integer = fitness == LK_FITNESS_ONEMAX ? LK_MAXIMISE : LK_MINIMISE;
    if (fitness != LK_FITNESS_OWN && (fitness == LK_FITNESS_TSP) != (*genome == LK_GENOME_PERMUTATION))
        return fail(cause, LK_ERR_ARGUMENT, "the fitness %s does not suit the genome %s: it needs %s",
                    fitness_names[fitness], genome_names[*genome],
                    fitness == LK_FITNESS_TSP ? "a permutation" : "bits, integers or reals");
    if (*genome == LK_GENOME_PERMUTATION && genes > GA_MOST_CITIES)
        return fail(cause, LK_ERR_LIMIT, "genes is %" PRId64 ", and a permutation may have %d", genes,
                    GA_MOST_CITIES);
    if (genes * size > GA_MOST_ALL_GENES)
        return fail(cause, LK_ERR_LIMIT,
                    "%" PRId64 " individuals of %" PRId64
                    " genes are too many: a population may have %d genes",
                    size, genes, GA_MOST_ALL_GENES);
    return LK_OK;
}

static lk_status resolve_operator(int64_t *chosen, const char *what, const char *const *names,
                                  struct operators operators, int64_t genome, struct cause *cause)
{
    *chosen = *chosen ? *chosen : operators.usual;
    if (operators.suitable & BIT(*chosen))
        return LK_OK;
    cause_set(cause, LK_ERR_ARGUMENT, "the %s %s does not suit the genome %s: use", what, names[*chosen],
              genome_names[genome]);
    for (unsigned left = operators.suitable; left; left &= left - 1)
        cause_set(cause, LK_ERR_ARGUMENT, "%s%s %s", cause->text,
                  left == operators.suitable ? ""
                  : left & (left - 1)        ? ","
                                             : " or",
                  names[__builtin_ctz(left)]);
    return LK_ERR_ARGUMENT;
}

static lk_status check_real(double value, const char *name, double most, struct cause *cause)
{
    if (value >= 0 && value <= most)
        return LK_OK;
    return fail(cause, LK_ERR_ARGUMENT, "%s is %g, and must be from 0 to %g", name, value, most);
}

static lk_status resolve_breeding(union value *settings, struct cause *cause)
{
    /* Beyond this, f32 cannot tell a child from its parent. */
    static const double most_eta = 1e6;
    int64_t genome = settings[GENOME].integer;
    const struct habits *usual = &habits[genome];
    if (settings[TOURNAMENT].integer == DEPENDS)
        settings[TOURNAMENT].integer =
            settings[LOCAL_SEARCH].integer == LK_LOCAL_SEARCH_ON ? SEARCH_TOURNAMENT : USUAL_TOURNAMENT;
    if (settings[MUTATION_RATE].real == DEPENDS)
        settings[MUTATION_RATE].real = genome == LK_GENOME_PERMUTATION
                                           ? usual->mutations
                                           : fmin(usual->mutations / (double)settings[GENES].integer, 0.5);
    if (resolve_operator(&settings[CROSSOVER].integer, "crossover", crossover_names, usual->crossover, genome,
                         cause) ||
        resolve_operator(&settings[MUTATION].integer, "mutation", mutation_names, usual->mutation, genome,
                         cause) ||
        check_real(settings[CROSSOVER_RATE].real, "crossover_rate", 1, cause) ||
        check_real(settings[MUTATION_RATE].real, "mutation_rate", 1, cause) ||
        check_real(settings[CROSSOVER_ETA].real, "crossover_eta", most_eta, cause) ||
        check_real(settings[MUTATION_ETA].real, "mutation_eta", most_eta, cause) ||
        check_real(settings[SIGMA].real, "sigma", 1, cause))
        return cause->status;
    return LK_OK;
}

static lk_status resolve_islands(union value *settings, struct cause *cause)
{
    int64_t size = settings[SIZE].integer, fewest = (int64_t)divide_up((uint64_t)size, GA_MOST_ISLAND);
    int64_t *islands = &settings[ISLANDS].integer, *elites = &settings[ELITES].integer;
    int64_t *migrants = &settings[MIGRANTS].integer;
    *islands = *islands == DEPENDS ? fewest : *islands;
    if (*islands < fewest || *islands > size / 2)
        return fail(cause, LK_ERR_ARGUMENT,
                    "islands is %" PRId64 ", but each needs from 2 to %d of the %" PRId64 " individuals",
                    *islands, GA_MOST_ISLAND, size);
    int64_t smallest = size / *islands;
    *elites = *elites == DEPENDS ? MIN(USUAL_KEPT, MAX(smallest / 8, 1)) : *elites;
    *migrants = *migrants == DEPENDS ? MAX(MIN(USUAL_KEPT, (smallest - *elites) / 2), 0) : *migrants;
    int64_t arriving = *islands > 1 ? *migrants : 0;
    if (*elites + arriving >= smallest)
        return fail(cause, LK_ERR_ARGUMENT,
                    "%" PRId64 " elites and %" PRId64 " migrants leave no room for a child among the %" PRId64
                    " individuals of %s",
                    *elites, arriving, smallest, *islands > 1 ? "an island" : "the population");
    return LK_OK;
}

static lk_status resolve_search(union value *settings, struct cause *cause)
{
    bool suits = settings[FITNESS].integer == LK_FITNESS_TSP && settings[GOAL].integer == LK_MINIMISE;
    if (settings[LOCAL_SEARCH].integer == LK_LOCAL_SEARCH_AUTO)
        settings[LOCAL_SEARCH].integer = suits ? LK_LOCAL_SEARCH_ON : LK_LOCAL_SEARCH_OFF;
    if (settings[LOCAL_SEARCH].integer == LK_LOCAL_SEARCH_ON && !suits)
        return fail(cause, LK_ERR_ARGUMENT,
                    "local search shortens tours: it needs the fitness tsp, minimised");
    return LK_OK;
}

lk_status settings_resolve(union value *settings, struct cause *cause)
{
    if (resolve_problem(settings, cause) || resolve_search(settings, cause) ||
        resolve_breeding(settings, cause))
        return cause->status;
    return resolve_islands(settings, cause);
}
