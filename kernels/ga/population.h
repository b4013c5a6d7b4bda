/* The object type "population", whose body is a struct ga_layout, and the parts of making one. */
#ifndef KERNELS_GA_POPULATION_H
#define KERNELS_GA_POPULATION_H

#include "kernels/ga/layout.h"
#include "kernels/worker/kind.h"

extern const struct object_type population_type;

/* Its arguments. The settings come first, and are also its first properties. */
enum {
    GENES,
    SIZE,
    FITNESS,
    GENOME,
    GOAL,
    SEED,
    TOURNAMENT,
    ELITES,
    CROSSOVER,
    MUTATION,
    CROSSOVER_RATE,
    MUTATION_RATE,
    CROSSOVER_ETA,
    MUTATION_ETA,
    SIGMA,
    ISLANDS,
    MIGRANTS,
    MIGRATION_INTERVAL,
    LOCAL_SEARCH,
    HISTORY,
    SETTINGS,
    PRECISION = SETTINGS,
    LOW,
    HIGH,
    BOUNDS,
    DISTANCES,
    GENOMES,
    GENERATION,
    SCORES,
    BEST_GENOME,
    BEST_FITNESS,
    BEST_GENERATION,
    STATISTICS,
};

/* The fallback of a setting whose default depends on the problem. */
enum { DEPENDS = -1 };

/* Fills in the defaults, and refuses settings that do not go together. */
lk_status settings_resolve(union value *settings, struct cause *cause);

bool bounds_are_given(const union value *arguments);

/* Sets *bounds to a borrowed table, laid out as layout->numbers.bounds is. */
lk_status bounds_make(struct maker *maker, const union value *arguments, lk_genome genome,
                      const struct ga_layout *layout, const void **bounds);

/* Fills layout->tours, but for `searched` and `awake`. */
lk_status distances_place(struct maker *maker, const union value *arguments, struct ga_layout *layout,
                          uint64_t *checksum);

/* Makes the keys, the history and the state. */
lk_status past_place(struct maker *maker, const union value *arguments, struct ga_layout *layout);

/* Makes the rows, after past_place() has accepted the arguments. */
lk_status founders_place(struct maker *maker, const union value *arguments, const void *bounds,
                         struct ga_layout *layout);

#endif
