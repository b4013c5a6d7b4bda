/* Reading a population into host arrays. */
#include <assert.h>

#include "client/population.h"
#include "protocol/genetics.h"

static_assert((int)PARTS <= ERRAND_ARRAYS, "one errand reads every part");

/* A read of up to this keeps its buffers: more saves pinning them again, and holds more of lkd's memory. */
enum { MOST_KEPT_BYTES = 4 << 20 };

/* Cuts off the rows that were left over. */
static void trim_statistics(struct host_array *statistics)
{
    const double *values = statistics->data;
    size_t length = 0;
    while (length < statistics->length && values[length + GA_GENERATION] >= 0)
        length += GA_COLUMNS;
    statistics->length = length;
}

lk_status state_read(lk_population *population, struct errand *errand, lk_policy policy,
                     const bool wanted[PARTS], size_t rows, struct state *state)
{
    int64_t history = population->traits.problem.options.history;
    size_t kept = history == LK_NONE ? 0 : (size_t)history;
    struct task task = {.kind = "ga_read"};
    *state = (struct state){0};
    for (enum part part = 0; part < PARTS; part++) {
        struct host_array array = part_array(&population->traits, part, rows < kept ? rows : kept);
        if (wanted[part] && array.length)
            task.arrays[part] = state->parts[part] = array;
    }
    if (wanted[PART_SCORES])
        task.arrays[PART_SCORES].name = "fitness";

    lk_completion completion;
    lk_status status = errand_run(errand, population, policy, &task, &completion);
    if (status > LK_LATE)
        return status;
    for (enum part part = 0; part < PARTS; part++)
        if (state->parts[part].name)
            state->parts[part].data = lk_buffer_data(errand->buffers[part]);
    if (state->parts[PART_STATISTICS].data)
        trim_statistics(&state->parts[PART_STATISTICS]);
    state->best_fitness = completion.results[0].real;
    state->generation = completion.results[1].integer;
    state->best_generation = completion.results[2].integer;
    state->scored = state->generation >= 0;
    return status;
}

static void hand_over(const struct errand *errand, const struct state *state, lk_ga_reading *reading)
{
    errand_fetch(errand, PART_BOUNDS, reading->bounds);
    errand_fetch(errand, PART_GENOMES, reading->genomes);
    errand_fetch(errand, PART_SCORES, reading->fitness);
    errand_fetch(errand, PART_BEST_GENOME, reading->best_genome);
    reading->generation = state->generation;
    reading->best_generation = state->best_generation;
    reading->best_fitness = state->best_fitness;
    reading->history_count = state->parts[PART_STATISTICS].length / GA_COLUMNS;
    const double *row = state->parts[PART_STATISTICS].data;
    for (size_t i = 0; i < reading->history_count; i++, row += GA_COLUMNS)
        reading->history[i] = (lk_ga_statistics){.generation = (int64_t)row[GA_GENERATION],
                                                 .best = row[GA_BEST],
                                                 .mean = row[GA_MEAN],
                                                 .variance = row[GA_VARIANCE],
                                                 .worst = row[GA_WORST]};
}

lk_status lk_population_read(lk_population *population, lk_policy policy, lk_ga_reading *reading)
{
    const bool wanted[PARTS] = {[PART_BOUNDS] = reading->bounds,
                                [PART_GENOMES] = reading->genomes,
                                [PART_SCORES] = reading->fitness,
                                [PART_BEST_GENOME] = reading->best_genome,
                                [PART_STATISTICS] = reading->history};
    struct errand *errand = &population->read;
    struct state state;
    lk_status status = state_read(population, errand, policy, wanted, reading->history_room, &state);
    if (status <= LK_LATE)
        hand_over(errand, &state, reading);
    if (errand_bytes(errand) > MOST_KEPT_BYTES)
        errand_end(errand);
    return status;
}
