/*
 * A population as workers see it.
 *
 * It has two sides. One holds the current generation, and the next is made on the other, so a job that is
 * cancelled at any point leaves a whole generation.
 */
#ifndef KERNELS_GA_LAYOUT_H
#define KERNELS_GA_LAYOUT_H

#include "kernels/worker/divisor.h"
#include "protocol/genetics.h"

enum {
    GA_QUAD = 4,     /* numbers are bred so many genes at a time, one for each word of a random draw */
    GA_STRETCH = 32, /* and their mutations are drawn for so many, a bit of a word each */
    GA_MOST_QUADS = GA_MOST_GENES / GA_QUAD, /* of a genome, and of a brood */
    GA_ROW_ALIGN = 16,                       /* in bytes */
    GA_RANGE = 1 << 14, /* individuals that one tile surveys: more take longer, and fewer more history */
    GA_MOST_RANGES = GA_MOST_SIZE / GA_RANGE,
    GA_NEIGHBOURS = 8, /* of a city, that local search tries; with four moves each they fill a warp */
};

/* How genes are stored. Bits are f32 and integers f64, which lets them share the operators of reals. */
enum ga_storage { GA_F32, GA_F64, GA_U16 };

/* Of the fitness of a range of individuals, without those that are NaN. The sums are of fitness - shift. */
struct ga_summary {
    uint64_t best, worst; /* keys */
    double count, shift, sum, squares;
};

/* The current generation, and where it lies. */
struct ga_moment {
    int64_t generation;
    uint32_t side;
};

/* How far a population has come. Only `next` changes it. With padding, a copy would go byte by byte. */
struct ga_standing {
    alignas(16) int64_t generation;
    uint64_t best_key;
    int64_t best_generation;
    int64_t started_from; /* the generation from which the job under way counts */
    uint32_t side;
    uint32_t is_pending; /* the other side has the next generation, which awaits a tell or local search */
    uint32_t champion;   /* the range whose row holds the best genome */
    uint32_t unsearched; /* tiles of pending tours, from the first that local search has not finished */
};

/* Of a job with a budget. Only `next` changes it. */
struct ga_pace {
    uint64_t charged_from_ns; /* its start, less the time for a closing survey */
    uint64_t phase_ns;        /* when the phase under way was opened */
    uint64_t breeding_ns;     /* how long its latest breeding took */
};

struct ga_state {
    struct ga_standing standing;
    struct ga_pace pace;
    /* Tiles set these, for `next`. */
    uint64_t range_best[GA_MOST_RANGES];
    uint64_t began_ns;
    uint64_t unsearched; /* as in the standing, of those that the phase had */
    uint64_t refused;    /* the number of newcomers from the first bad one to the last */

    int64_t first_kept; /* the history has nothing older */
};

struct ga_numbers {
    const void *bounds; /* for each quad, four lows and then four highs, stored as genes are */
    struct divisor quads, stretches;
    float gap_scale;                       /* 1 / log2(1 - the chance that a gene mutates) */
    float crossover_power, mutation_power; /* 1 / (eta + 1) */
    float sigma;
};

struct ga_tours {
    const int32_t *distances;
    const struct ga_neighbour *neighbours; /* by city, then to it or from it, the nearest first */
    uint32_t *awake;                       /* a bit for each city of each child: local search must try it */
    uint32_t mutation_chance;              /* out of 2^31 */
    uint16_t searched;                     /* tours in a tile of local search; 0 if that is off */
    bool is_symmetric;
};

struct ga_neighbour {
    alignas(8) uint32_t city;
    int32_t distance;
};

struct ga_layout {
    char *rows;     /* the genomes of side 0, those of side 1, and one for each range's best */
    uint64_t *keys; /* the fitness of both sides; see ga_key() */
    struct ga_state *state;
    struct ga_summary *history; /* a ring of generations, each with all its ranges */
    uint64_t seed;
    union {
        struct ga_numbers numbers;
        struct ga_tours tours;
    };
    struct divisor size, genes, islands;
    uint32_t pitch; /* bytes from row to row */
    uint32_t kept;  /* generations of history */
    uint32_t migration_interval;
    uint32_t brood_tiles;      /* of a generation */
    uint32_t crossover_chance; /* out of 2^31 */
    uint16_t brood;            /* children in a tile */
    uint8_t part_bits;         /* a costly child is bred in 2^this tiles, and then adopted in one */
    uint8_t history_bits;      /* its ring has room for 2^this */
    uint8_t slices;            /* tiles that copy an island's elites and migrants; 0 if there are none */
    uint8_t slice_bits;        /* a tile copies 2^this times GA_ROW_ALIGN bytes of each elite and migrant */
    uint8_t storage, element, fitness, crossover, mutation, tournament, elites, migrants;
    bool is_whole, maximises;
};

#define GA_KEY_NAN (UINT64_MAX - 1)
#define GA_SIGN (UINT64_C(1) << 63)

/* Fitness as a number that is lower for the better, whatever the goal, and highest for NaN. */
PORTABLE uint64_t ga_key(const struct ga_layout *layout, double fitness)
{
    double cost = (layout->maximises ? -fitness : fitness) + 0.0; /* which makes -0 into 0 */
    uint64_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return cost != cost ? GA_KEY_NAN : bits & GA_SIGN ? ~bits : bits | GA_SIGN;
}

/* Fitness that is negated where the goal is to maximise. */
PORTABLE double ga_cost(uint64_t key)
{
    uint64_t bits = key & GA_SIGN ? key ^ GA_SIGN : ~key;
    double cost;
    memcpy(&cost, &bits, sizeof cost);
    return cost;
}

PORTABLE double ga_fitness(const struct ga_layout *layout, uint64_t key)
{
    return key == GA_KEY_NAN ? __builtin_nan("") : layout->maximises ? 0.0 - ga_cost(key) : ga_cost(key);
}

PORTABLE uint32_t ga_ranges(const struct ga_layout *layout)
{
    return (layout->size.value + GA_RANGE - 1) / GA_RANGE;
}

/* The number of an individual's row, and of its key. */
PORTABLE uint32_t ga_slot(const struct ga_layout *layout, uint32_t side, uint32_t individual)
{
    return side * layout->size.value + individual;
}

PORTABLE uint32_t ga_champion_slot(const struct ga_layout *layout, uint32_t range)
{
    return ga_slot(layout, 2, range);
}

PORTABLE char *ga_row(const struct ga_layout *layout, uint32_t slot)
{
    return layout->rows + (uint64_t)slot * layout->pitch;
}

PORTABLE uint32_t ga_ring(const struct ga_layout *layout)
{
    return 1U << layout->history_bits;
}

PORTABLE struct ga_summary *ga_summaries(const struct ga_layout *layout, int64_t generation)
{
    return layout->history + (uint64_t)((uint32_t)generation & (ga_ring(layout) - 1)) * ga_ranges(layout);
}

/* Where a gene's low is among the bounds. Its high is GA_QUAD further. */
PORTABLE uint32_t ga_low_index(uint32_t gene)
{
    return gene / GA_QUAD * 2 * GA_QUAD + gene % GA_QUAD;
}

PORTABLE uint32_t ga_awake_words(const struct ga_layout *layout)
{
    return (layout->genes.value + 31) / 32;
}

/* Islands lie one after another, and their sizes differ by one at most. */
struct ga_island {
    uint32_t first, count;
};

PORTABLE struct ga_island ga_island(const struct ga_layout *layout, uint32_t number)
{
    uint32_t scaled = number * layout->size.value + layout->islands.value - 1;
    uint32_t first = divide(scaled, &layout->islands).quotient;
    struct ga_island island = {first, divide(scaled + layout->size.value, &layout->islands).quotient - first};
    return island;
}

PORTABLE struct ga_island ga_island_of(const struct ga_layout *layout, uint32_t individual)
{
    return ga_island(layout, divide(individual * layout->islands.value, &layout->size).quotient);
}

/*
 * An island of a generation from 1 on has its elites first, then so many migrants, and then children. The
 * interval counts afresh every 2^32 generations, which spares a 64-bit division.
 */
PORTABLE uint32_t ga_migrants(const struct ga_layout *layout, int64_t generation)
{
    return layout->islands.value > 1 && (uint32_t)generation % layout->migration_interval == 0
               ? layout->migrants
               : 0;
}

#endif
