/* Making a population: its declaration, and how its work is cut into tiles. */
#include "kernels/ga/population.h"

#include <math.h>
#include <sys/param.h>

#include "kernels/buffer/buffer.h"
#include "kernels/ga/maths.h"
#include "kernels/ga/order.h"
#include "kernels/ga/search.h"
#include "protocol/element.h"

#define INTEGER(least, most, usual) \
    FIELD_INTEGER, .optional = true, .fallback.integer = (usual), .min = (least), .max = (most)
#define REAL(usual) FIELD_REAL, .optional = true, .fallback.real = (usual)
#define CHOICE(names) FIELD_CHOICE, .optional = true, .choices = (names)
#define INPUT FIELD_BUFFER, .optional = true, .access = ACCESS_READ

#define MOST_GENERATION (INT64_C(1) << 53) /* statistics hold it in an f64 */

#define SETTING_FIELDS                                                                                      \
    [GENES] = {"genes", "the length of a genome", FIELD_INTEGER, .min = 1, .max = GA_MOST_GENES},           \
    [SIZE] = {"size", "how many individuals", FIELD_INTEGER, .min = 2, .max = GA_MOST_SIZE},                \
    [FITNESS] = {"fitness", "what is optimised; own is told by the client", CHOICE(fitness_names)},         \
    [GENOME] = {"genome", "what genes are", CHOICE(genome_names)},                                          \
    [GOAL] = {"goal", "which way is better", CHOICE(goal_names)},                                           \
    [SEED] = {"seed", "of all random numbers", INTEGER(INT64_MIN, INT64_MAX, 0)},                           \
    [TOURNAMENT] = {"tournament", "how many compete to be a parent",                                        \
                    INTEGER(1, GA_MOST_TOURNAMENT, DEPENDS)},                                               \
    [ELITES] = {"elites", "each island's best, which live on", INTEGER(0, GA_MOST_KEPT, DEPENDS)},          \
    [CROSSOVER] = {"crossover", "the operator", CHOICE(crossover_names)},                                   \
    [MUTATION] = {"mutation", "the operator", CHOICE(mutation_names)},                                      \
    [CROSSOVER_RATE] = {"crossover_rate", "the share of children that have two parents", REAL(0.9)},        \
    [MUTATION_RATE] = {"mutation_rate", "for each gene, or each permutation; -1 for the default",           \
                       REAL(DEPENDS)},                                                                      \
    [CROSSOVER_ETA] = {"crossover_eta", "of sbx: more stays nearer", REAL(15)},                             \
    [MUTATION_ETA] = {"mutation_eta", "of polynomial mutation: more stays nearer", REAL(20)},               \
    [SIGMA] = {"sigma", "of Gaussian mutation, as a share of a gene's range", REAL(0.1)},                   \
    [ISLANDS] = {"islands", "parts that breed apart", INTEGER(1, GA_MOST_ISLANDS, DEPENDS)},                \
    [MIGRANTS] = {"migrants", "each island's best, copied to the next", INTEGER(0, GA_MOST_KEPT, DEPENDS)}, \
    [MIGRATION_INTERVAL] = {"migration_interval", "in generations", INTEGER(1, INT32_MAX, 25)},             \
    [LOCAL_SEARCH] = {"local_search", "2-opt and Or-opt on each tour", CHOICE(local_search_names)},         \
    [HISTORY] = {"history", "generations whose statistics are kept",                                        \
                 INTEGER(0, GA_MOST_HISTORY, GA_USUAL_HISTORY)}

static const struct field fields[] = {
    SETTING_FIELDS,
    [PRECISION] = {"precision", "of reals: f32 or f64", CHOICE(element_names), .fallback.integer = LK_F64},
    [LOW] = {"low", "of every gene", REAL(INFINITY)},
    [HIGH] = {"high", "of every gene", REAL(-INFINITY)},
    [BOUNDS] = {"bounds", "f64, in place of those: a low and a high for each gene", INPUT},
    [DISTANCES] = {"distances", "i32, for tsp: from each city to each", INPUT},
    [GENOMES] = {"genomes", "all individuals, in place of random ones", INPUT},
    [GENERATION] = {"generation", "theirs, if they have scores", INTEGER(-1, MOST_GENERATION, -1)},
    [SCORES] = {"scores", "f64: their fitness", INPUT},
    [BEST_GENOME] = {"best_genome", "the best so far", INPUT},
    [BEST_FITNESS] = {"best_fitness", "its fitness", REAL(NAN)},
    [BEST_GENERATION] = {"best_generation", "when it was found", INTEGER(-1, MOST_GENERATION, -1)},
    [STATISTICS] = {"statistics", "f64: rows of the latest generations", INPUT},
};

enum { ELEMENT = SETTINGS, DISTANCES_CHECKSUM };

static const struct field properties_declared[] = {
    SETTING_FIELDS,
    [ELEMENT] = {"element", "the type of its genes in buffers", FIELD_CHOICE, .choices = element_names},
    [DISTANCES_CHECKSUM] = {"distances_checksum", "FNV-1a of the distances, or 0", .type = FIELD_INTEGER},
};

/*
 * A generation is cut into about so many broods, which is what a large card has workers for. Below the least
 * quads a tile is all overhead, and the arena has room for the most.
 */
enum { BROODS = 128, LEAST_BROOD_QUADS = 128 };

/* Pieces of rows that one tile copies for elites and migrants. */
enum { ELECTION_PIECES = 4096 };

static lk_status describe_genes(const union value *arguments, lk_genome genome, struct ga_layout *layout,
                                struct cause *cause)
{
    lk_element precision = (lk_element)arguments[PRECISION].integer;
    if (precision != LK_F32 && precision != LK_F64)
        return fail(cause, LK_ERR_ARGUMENT, "precision is %s, not f32 or f64", element_names[precision]);
    const struct {
        lk_element element;
        enum ga_storage storage;
    } ways[] = {[LK_GENOME_BITS] = {LK_U8, GA_F32},
                [LK_GENOME_INTEGERS] = {LK_I32, GA_F64},
                [LK_GENOME_REALS] = {precision, precision == LK_F32 ? GA_F32 : GA_F64},
                [LK_GENOME_PERMUTATION] = {LK_I32, GA_U16}};
    static const uint32_t bytes[] = {[GA_F32] = 4, [GA_F64] = 8, [GA_U16] = 2};
    layout->element = (uint8_t)ways[genome].element;
    layout->storage = (uint8_t)ways[genome].storage;
    layout->is_whole = genome != LK_GENOME_REALS;
    layout->pitch = roundup(roundup(layout->genes.value, GA_QUAD) * bytes[layout->storage], GA_ROW_ALIGN);
    return LK_OK;
}

static uint32_t chance_of(double rate)
{
    return (uint32_t)ceil(rate * 0x1p31);
}

static struct ga_layout describe_breeding(const union value *settings)
{
    struct ga_layout layout = {.seed = (uint64_t)settings[SEED].integer,
                               .size = divisor_of((uint32_t)settings[SIZE].integer),
                               .genes = divisor_of((uint32_t)settings[GENES].integer),
                               .islands = divisor_of((uint32_t)settings[ISLANDS].integer),
                               .kept = (uint32_t)settings[HISTORY].integer,
                               .migration_interval = (uint32_t)settings[MIGRATION_INTERVAL].integer,
                               .crossover_chance = chance_of(settings[CROSSOVER_RATE].real),
                               .fitness = (uint8_t)settings[FITNESS].integer,
                               .crossover = (uint8_t)settings[CROSSOVER].integer,
                               .mutation = (uint8_t)settings[MUTATION].integer,
                               .tournament = (uint8_t)settings[TOURNAMENT].integer,
                               .elites = (uint8_t)settings[ELITES].integer,
                               .migrants = (uint8_t)settings[MIGRANTS].integer,
                               .maximises = settings[GOAL].integer == LK_MAXIMISE};
    while (ga_ring(&layout) < layout.kept)
        layout.history_bits++;
    return layout;
}

/* How many children a tile takes, if each is so much work and a tile should have from `least` to `most`. */
static uint32_t brood_of(const struct maker *maker, const struct ga_layout *layout, uint32_t work,
                         uint32_t least, uint32_t most)
{
    uint32_t even = maker->workers.on_gpu ? (uint32_t)divide_up(layout->size.value, BROODS) : 1;
    return MAX(MIN(MAX(even, least / work), most / work), 1);
}

/* How many children a worker can breed in a tile's time, from what their parts were seen to take on an H100.
 */
static double timely_brood(const struct ga_layout *layout, uint32_t quads, double mutation_rate)
{
    static const double tile_ns = 15000, entrant_ns = 1.35, mutation_ns = 2.5;
    double quad_ns = (layout->storage == GA_F64 ? 5.5 : 1.85) + GA_QUAD * mutation_rate * mutation_ns;
    return tile_ns / (quads * quad_ns + 2 * layout->tournament * entrant_ns);
}

static lk_status make_numbers(struct maker *maker, const union value *arguments, const union value *settings,
                              struct ga_layout *layout, const void **bounds)
{
    uint32_t quads = (uint32_t)divide_up(layout->genes.value, GA_QUAD);
    uint32_t least = maker->workers.on_gpu ? LEAST_BROOD_QUADS : GA_MOST_QUADS / 4;
    double timely = timely_brood(layout, quads, settings[MUTATION_RATE].real);
    uint32_t most = (uint32_t)fmin(fmax(timely, 1), GA_MOST_BROOD);
    layout->brood = (uint16_t)MIN(brood_of(maker, layout, quads, least, GA_MOST_QUADS), most);
    layout->part_bits = (uint8_t)fmax(ceil(-log2(timely)), 0);
    layout->numbers =
        (struct ga_numbers){.quads = divisor_of(quads),
                            .stretches = divisor_of((uint32_t)divide_up(layout->genes.value, GA_STRETCH)),
                            .gap_scale = ga_gap_scale(settings[MUTATION_RATE].real),
                            .crossover_power = (float)(1 / (settings[CROSSOVER_ETA].real + 1)),
                            .mutation_power = (float)(1 / (settings[MUTATION_ETA].real + 1)),
                            .sigma = (float)settings[SIGMA].real};
    if (bounds_make(maker, arguments, (lk_genome)settings[GENOME].integer, layout, bounds) != LK_OK ||
        !(layout->numbers.bounds = maker_table(maker, *bounds, 2 * (size_t)layout->pitch)))
        return maker->cause->status;
    return LK_OK;
}

static lk_status make_tours(struct maker *maker, const union value *arguments, const union value *settings,
                            struct ga_layout *layout, uint64_t *checksum)
{
    uint32_t genes = layout->genes.value;
    layout->tours.mutation_chance = chance_of(settings[MUTATION_RATE].real);
    layout->brood =
        (uint16_t)MIN(brood_of(maker, layout, genes, ORDER_GENES / 4, ORDER_GENES), ORDER_MOST_BROOD);
    if (layout->fitness == LK_FITNESS_TSP && distances_place(maker, arguments, layout, checksum) != LK_OK)
        return maker->cause->status;
    if (settings[LOCAL_SEARCH].integer == LK_LOCAL_SEARCH_OFF)
        return LK_OK;
    layout->tours.searched = (uint16_t)MIN(SEARCH_CITIES / genes, SEARCH_MOST_TOURS);
    layout->tours.awake =
        maker_scratch(maker, (size_t)layout->size.value * ga_awake_words(layout) * sizeof(uint32_t));
    return layout->tours.awake ? LK_OK : maker->cause->status;
}

static void count_tiles(struct ga_layout *layout)
{
    uint32_t copies = layout->elites + (layout->islands.value > 1 ? layout->migrants : 0U);
    uint32_t pieces = layout->pitch / GA_ROW_ALIGN;
    layout->slice_bits = (uint8_t)highest_bit(MIN(ELECTION_PIECES / MAX(copies, 1), 2 * pieces - 1));
    layout->slices = (uint8_t)(copies ? ga_pieces(pieces, 1U << layout->slice_bits) : 0);
    layout->brood_tiles = ga_pieces(layout->size.value, layout->brood) << layout->part_bits;
}

static lk_status check_inputs(const union value *arguments, const union value *settings, struct cause *cause)
{
    lk_genome genome = (lk_genome)settings[GENOME].integer;
    bool is_tour = settings[FITNESS].integer == LK_FITNESS_TSP;
    if (is_tour && !arguments[DISTANCES].body)
        return fail(cause, LK_ERR_ARGUMENT, "the fitness tsp needs distances");
    if (!is_tour && arguments[DISTANCES].body)
        return fail(cause, LK_ERR_ARGUMENT, "distances are for the fitness tsp, not %s",
                    fitness_names[settings[FITNESS].integer]);
    if ((genome == LK_GENOME_BITS || genome == LK_GENOME_PERMUTATION) && bounds_are_given(arguments))
        return fail(cause, LK_ERR_ARGUMENT, "bounds are for integers and reals, but the genome is %s",
                    genome_names[genome]);
    return LK_OK;
}

static lk_status create(struct maker *maker, const union value *arguments, void *body,
                        union value *properties)
{
    struct ga_layout *layout = body;
    const void *bounds = NULL;
    uint64_t checksum = 0;
    memcpy(properties, arguments, SETTINGS * sizeof *properties);
    if (settings_resolve(properties, maker->cause) || check_inputs(arguments, properties, maker->cause))
        return maker->cause->status;
    *layout = describe_breeding(properties);
    if (describe_genes(arguments, (lk_genome)properties[GENOME].integer, layout, maker->cause) ||
        (layout->storage == GA_U16 ? make_tours(maker, arguments, properties, layout, &checksum)
                                   : make_numbers(maker, arguments, properties, layout, &bounds)) ||
        past_place(maker, arguments, layout))
        return maker->cause->status;
    count_tiles(layout);
    properties[ELEMENT].integer = layout->element;
    properties[DISTANCES_CHECKSUM].integer = (int64_t)checksum;
    return founders_place(maker, arguments, bounds, layout);
}

/* A random draw takes as long as some dozens of bytes. */
static uint64_t effort(const union value *arguments)
{
    const struct buffer *distances = arguments[DISTANCES].body, *statistics = arguments[STATISTICS].body;
    return (uint64_t)arguments[GENES].integer * (uint64_t)arguments[SIZE].integer * 32 +
           (distances ? distances->block->bytes * 4 : 0) + (statistics ? statistics->block->bytes : 0);
}

const struct object_type population_type = {
    .declaration = {"population", "the individuals of a genetic algorithm, and how they breed",
                    DECLARE_ARGUMENTS(fields), DECLARE_RESULTS(properties_declared)},
    .body_size = sizeof(struct ga_layout),
    .create = create,
    .effort = effort,
};
