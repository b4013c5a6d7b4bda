#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "kernels/buffer/buffer.h"
#include "kernels/ga/step.h"
#include "kernels/ga/tile.h"

static_assert(sizeof(struct ga_params) <= STEP_PARAMS, "the params lie in the step");

/* Elements that a tile moves between a population and device memory, or the host's. More keep a worker
 * longer. */
enum { LOCAL_TILE = 8192, REMOTE_TILE = 2048 };

/* Even a read surveys the population, so each kind has it to itself. */
#define POPULATION_FIELD                                                                   \
    {                                                                                      \
        "population", "the population", FIELD_OBJECT, .object = "population",              \
                                                      .access = ACCESS_READ | ACCESS_WRITE \
    }
#define STANDING_FIELDS                                                                        \
    {"best_fitness", "the best so far, or NaN", .type = FIELD_REAL},                           \
    {                                                                                          \
        "generation", "the population's, from 0; -1 before any fitness", .type = FIELD_INTEGER \
    }

enum { POPULATION };

static struct ga_params *begin(const union value *arguments, enum ga_task task, void *params, uint64_t *tiles)
{
    struct ga_params *ga = params;
    ga->layout = *(const struct ga_layout *)arguments[POPULATION].body;
    ga->task = (uint8_t)task;
    if (task != GA_RUN)
        ga->transfer = (struct ga_transfer){.count = ga->layout.size.value, .tile = LOCAL_TILE};
    *tiles = ga_ranges(&ga->layout);
    return ga;
}

/* The address of a buffer that may be left out. */
static void *reach(struct ga_params *ga, const struct buffer *buffer)
{
    if (buffer && buffer->block->remote)
        ga->transfer.tile = REMOTE_TILE;
    return buffer ? buffer->block->address : NULL;
}

static lk_status check_own(const struct ga_params *ga, struct cause *cause)
{
    if (ga->layout.fitness == LK_FITNESS_OWN)
        return LK_OK;
    return fail(cause, LK_ERR_ARGUMENT, "the population's fitness is %s, which lkd works out itself",
                fitness_names[ga->layout.fitness]);
}

static lk_status take_genomes(struct ga_params *ga, const struct buffer *genomes, struct cause *cause)
{
    ga->transfer.genomes = reach(ga, genomes);
    return buffer_expect(genomes, "genomes", ga->layout.element,
                         (uint64_t)ga->transfer.count * ga->layout.genes.value,
                         "all genes of all individuals", cause);
}

static lk_status take_told(struct ga_params *ga, const struct buffer *fitness, struct cause *cause)
{
    ga->transfer.fitness = reach(ga, fitness);
    ga->transfer.fitness_is_f32 = fitness->element == LK_F32;
    if (check_own(ga, cause) != LK_OK)
        return cause->status;
    return buffer_expect(fitness, "fitness", ga->transfer.fitness_is_f32 ? LK_F32 : LK_F64,
                         ga->transfer.count, "one for each genome", cause);
}

static uint8_t inner_phases(const void *params)
{
    (void)params;
    return GA_EXPORT;
}

#define GA_KIND(task, name, summary, owner)                                                                \
    {                                                                                                      \
        .declaration = {name, summary, DECLARE_ARGUMENTS(task##_fields), DECLARE_RESULTS(task##_results)}, \
        .runs_as = (owner), .plan = plan_##task, .inner_phases = inner_phases, .tile = ga_tile             \
    }

/* ---- ga ---- */

enum { GENERATIONS = POPULATION + 1, TARGET, STALL, BUDGET };

#define STOP(field, never)                                                  \
    FIELD_REAL, .optional = true, .fallback.real = (never), .varies = true, \
                .offset = offsetof(struct ga_params, stops.field)

static const struct field run_fields[] = {
    POPULATION_FIELD,
    [GENERATIONS] = {"generations", "stop after so many further ones", STOP(generations, INFINITY)},
    [TARGET] = {"target", "stop once the best fitness is as good", STOP(target, NAN)},
    [STALL] = {"stall", "stop once it has not improved for so many generations", FIELD_INTEGER,
               .optional = true, .fallback.integer = INT64_MAX, .min = 1, .max = INT64_MAX},
    [BUDGET] = {"budget_us", "stop in time to end within this", STOP(budget_us, INFINITY)},
};

static const struct field run_results[] = {
    STANDING_FIELDS,
    {"stop", "why: 0 generations, 1 stall, 2 target, 3 budget", .type = FIELD_INTEGER},
};

static lk_status check_sign(const union value *arguments, unsigned i, struct cause *cause)
{
    if (arguments[i].real >= 0)
        return LK_OK;
    return fail(cause, LK_ERR_ARGUMENT, "%s is %g, but must be at least 0", run_fields[i].name,
                arguments[i].real);
}

static lk_status plan_run(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    struct ga_params *ga = begin(arguments, GA_RUN, params, tiles);
    ga->stops.stall = arguments[STALL].integer;
    if (ga->layout.fitness == LK_FITNESS_OWN)
        return fail(maker->cause, LK_ERR_ARGUMENT,
                    "the population has an own fitness: advance it by ask and tell, or name a kernel");
    if (check_sign(arguments, GENERATIONS, maker->cause) || check_sign(arguments, BUDGET, maker->cause))
        return maker->cause->status;
    return LK_OK;
}

const struct kind ga_kind = GA_KIND(run, "ga", "generations of a genetic algorithm", NULL);

/* ---- ga_ask and ga_tell ---- */

enum { BUFFER = POPULATION + 1 };

static const struct field ask_fields[] = {
    POPULATION_FIELD,
    [BUFFER] = {"genomes", "those of the next generation", FIELD_BUFFER, .access = ACCESS_WRITE},
};

static const struct field ask_results[] = {STANDING_FIELDS};

static lk_status plan_ask(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    struct ga_params *ga = begin(arguments, GA_ASK, params, tiles);
    return check_own(ga, maker->cause) ? maker->cause->status
                                       : take_genomes(ga, arguments[BUFFER].body, maker->cause);
}

const struct kind ga_ask_kind =
    GA_KIND(ask, "ga_ask", "breeds a generation whose fitness is the client's", &ga_kind);

static const struct field tell_fields[] = {
    POPULATION_FIELD,
    [BUFFER] = {"fitness", "f64 or f32: of each genome that was asked for", FIELD_BUFFER,
                .access = ACCESS_READ},
};

static const struct field tell_results[] = {
    STANDING_FIELDS,
    {"ignored", "1 if nothing had been asked for", .type = FIELD_INTEGER},
};

static lk_status plan_tell(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    return take_told(begin(arguments, GA_TELL, params, tiles), arguments[BUFFER].body, maker->cause);
}

const struct kind ga_tell_kind =
    GA_KIND(tell, "ga_tell", "makes the generation that was asked for the population", &ga_kind);

/* ---- ga_put ---- */

enum { NEWCOMERS = POPULATION + 1, FIRST, THEIR_FITNESS };

static const struct field put_fields[] = {
    POPULATION_FIELD,
    [NEWCOMERS] = {"genomes", "one or more", FIELD_BUFFER, .access = ACCESS_READ},
    [FIRST] = {"first", "the first individual to replace; by default they are the last", FIELD_INTEGER,
               .optional = true, .fallback.integer = -1, .max = GA_MOST_SIZE - 1},
    [THEIR_FITNESS] = {"fitness", "f64 or f32: theirs, if it is the client's", FIELD_BUFFER, .optional = true,
                       .access = ACCESS_READ},
};

static const struct field put_results[] = {
    STANDING_FIELDS,
    {"refused", "0, or the number of the first bad genome, from 1", .type = FIELD_INTEGER},
};

static lk_status plan_put(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    struct ga_params *ga = begin(arguments, GA_PUT, params, tiles);
    uint32_t genes = ga->layout.genes.value, size = ga->layout.size.value;
    uint64_t length = 0;
    if (buffer_count(arguments[NEWCOMERS].body, "genomes", ga->layout.element, &length, maker->cause) !=
        LK_OK)
        return maker->cause->status;
    uint64_t count = length / genes, first = (uint64_t)MAX(arguments[FIRST].integer, 0);
    if (!count || length % genes)
        return fail(maker->cause, LK_ERR_ARGUMENT,
                    "genomes has %" PRIu64 " elements, but it needs %" PRIu32
                    " for each of one or more genomes",
                    length, genes);
    if (first + count > size)
        return fail(maker->cause, LK_ERR_ARGUMENT,
                    "%" PRIu64 " genomes from %" PRIu64 " on do not fit a population of %" PRIu32, count,
                    first, size);
    ga->transfer.genomes = reach(ga, arguments[NEWCOMERS].body);
    ga->transfer.count = (uint32_t)count;
    ga->transfer.first = (uint32_t)(arguments[FIRST].integer < 0 ? size - count : first);
    return arguments[THEIR_FITNESS].body ? take_told(ga, arguments[THEIR_FITNESS].body, maker->cause) : LK_OK;
}

const struct kind ga_put_kind = GA_KIND(put, "ga_put", "replaces individuals of a population", &ga_kind);

/* ---- ga_read ---- */

enum { PARTS = POPULATION + 1 };

#define OUTPUT FIELD_BUFFER, .optional = true, .access = ACCESS_WRITE

static const struct field read_fields[] = {
    POPULATION_FIELD,
    [PARTS + GA_GENOMES] = {"genomes", "all individuals", OUTPUT},
    [PARTS + GA_FITNESS] = {"fitness", "f64: theirs", OUTPUT},
    [PARTS + GA_BEST_GENOME] = {"best_genome", "the best so far", OUTPUT},
    [PARTS + GA_BOUNDS] = {"bounds", "f64: a low and a high for each gene", OUTPUT},
    [PARTS +
        GA_STATISTICS] = {"statistics", "f64: rows of generation, best, mean, variance and worst", OUTPUT},
};

static const struct field read_results[] = {
    STANDING_FIELDS,
    {"best_generation", "when the best was found", .type = FIELD_INTEGER},
};

static lk_status take_statistics(struct ga_params *ga, const struct buffer *statistics, struct cause *cause)
{
    uint64_t length = 0;
    if (buffer_count(statistics, "statistics", LK_F64, &length, cause) != LK_OK)
        return cause->status;
    if (length % GA_COLUMNS || length / GA_COLUMNS > GA_MOST_HISTORY)
        return fail(cause, LK_ERR_ARGUMENT,
                    "statistics has %" PRIu64 " elements, but it needs up to %d rows of %d", length,
                    GA_MOST_HISTORY, GA_COLUMNS);
    ga->transfer.statistics = reach(ga, statistics);
    ga->transfer.rows = (uint32_t)(length / GA_COLUMNS);
    return LK_OK;
}

static lk_status plan_read(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    struct ga_params *ga = begin(arguments, GA_READ, params, tiles);
    struct cause *cause = maker->cause;
    const union value *parts = &arguments[PARTS];
    const struct buffer *fitness = parts[GA_FITNESS].body, *best = parts[GA_BEST_GENOME].body;
    const struct buffer *bounds = parts[GA_BOUNDS].body;
    uint64_t genes = ga->layout.genes.value;
    if ((parts[GA_GENOMES].body && take_genomes(ga, parts[GA_GENOMES].body, cause)) ||
        (fitness &&
         buffer_expect(fitness, "fitness", LK_F64, ga->transfer.count, "one for each individual", cause)) ||
        (best && buffer_expect(best, "best_genome", ga->layout.element, genes, "one for each gene", cause)) ||
        (bounds &&
         buffer_expect(bounds, "bounds", LK_F64, 2 * genes, "a low and a high for each gene", cause)) ||
        (parts[GA_STATISTICS].body && take_statistics(ga, parts[GA_STATISTICS].body, cause)))
        return cause->status;
    ga->transfer.fitness = reach(ga, fitness);
    ga->transfer.best_genome = reach(ga, best);
    ga->transfer.bounds = reach(ga, bounds);
    return LK_OK;
}

const struct kind ga_read_kind = GA_KIND(read, "ga_read", "reads a population", &ga_kind);
