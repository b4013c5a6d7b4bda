/* What both ends know of genetic algorithms: the names of choices, limits, and the layout of statistics. */
#ifndef PROTOCOL_GENETICS_H
#define PROTOCOL_GENETICS_H

#include <stddef.h>
#include <stdint.h>

#include "protocol/lk_codes.h"

/* Each is indexed by the type of that name in lk_codes.h, and ends with NULL. */
extern const char *const fitness_names[], *const genome_names[], *const goal_names[];
extern const char *const crossover_names[], *const mutation_names[], *const local_search_names[];

/* Most of these keep a tile short: one tile breeds a whole genome, and one ranks a whole island. */
enum {
    GA_MOST_GENES = 1 << 14,
    GA_MOST_CITIES = 1 << 13, /* and genes of any permutation */
    GA_MOST_SIZE = 1 << 20,
    GA_MOST_ALL_GENES = 1 << 28,
    GA_MOST_ISLANDS = 1 << 10,
    GA_MOST_ISLAND = 1 << 16, /* individuals on one */
    GA_MOST_KEPT = 32,        /* elites of an island, and also its migrants */
    GA_MOST_TOURNAMENT = 16,
    GA_MOST_HISTORY = 1 << 22,
    GA_USUAL_HISTORY = 1 << 14,
};

/* The columns of a generation's statistics, each an f64. */
enum { GA_GENERATION, GA_BEST, GA_MEAN, GA_VARIANCE, GA_WORST, GA_COLUMNS };

/* 64-bit FNV-1a, which any change of one byte changes. It marks distances and checkpoints, so it must stay.
 */
uint64_t genetics_checksum(const void *data, size_t bytes);

#endif
