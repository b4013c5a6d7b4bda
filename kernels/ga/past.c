/* What a new population has behind it: nothing, or the fitness, the best and the history that were saved. */
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "kernels/buffer/buffer.h"
#include "kernels/ga/population.h"

static lk_status check_whole(const union value *arguments, struct cause *cause)
{
    int64_t generation = arguments[GENERATION].integer, found = arguments[BEST_GENERATION].integer;
    const void *scores = arguments[SCORES].body, *best = arguments[BEST_GENOME].body;
    if (generation < 0 &&
        (scores || best || arguments[STATISTICS].body || !isnan(arguments[BEST_FITNESS].real)))
        return fail(cause, LK_ERR_ARGUMENT,
                    "scores, statistics and the best so far need a generation from 0 on");
    if (generation >= 0 && !(arguments[GENOMES].body && scores && best))
        return fail(cause, LK_ERR_ARGUMENT, "a generation needs genomes, scores and best_genome");
    if (found > generation)
        return fail(cause, LK_ERR_ARGUMENT, "best_generation is %" PRId64 ", after the generation, %" PRId64,
                    found, generation);
    return LK_OK;
}

static lk_status place_keys(struct maker *maker, const struct buffer *scores, struct ga_layout *layout)
{
    size_t size = layout->size.value;
    const double *fitness = NULL;
    uint64_t *keys = NULL;
    if ((scores && (buffer_expect(scores, "scores", LK_F64, size, "one for each individual", maker->cause) ||
                    !(fitness = maker_fetch(maker, scores->block)))) ||
        !(keys = maker->borrow(maker, 2 * size * sizeof *keys)))
        return maker->cause->status;
    for (size_t i = 0; i < 2 * size; i++)
        keys[i] = fitness && i < size ? ga_key(layout, fitness[i]) : GA_KEY_NAN;
    const struct block *block = maker_place(maker, keys, 2 * size * sizeof *keys);
    if (!block)
        return maker->cause->status;
    layout->keys = block->address;
    return LK_OK;
}

/* A row becomes the summary of a single value, with that mean and variance. The other ranges stay empty. */
static lk_status restore_rows(struct maker *maker, const double *rows, const struct ga_state *state,
                              const struct ga_layout *layout, const struct block *history)
{
    size_t count = (size_t)(state->standing.generation - state->first_kept) + 1, ranges = ga_ranges(layout);
    struct ga_summary *summaries = maker->borrow(maker, count * ranges * sizeof *summaries);
    if (!summaries)
        return maker->cause->status;
    for (size_t i = 0; i < count; i++, rows += GA_COLUMNS) {
        if (rows[GA_GENERATION] != (double)(state->first_kept + (int64_t)i))
            return fail(maker->cause, LK_ERR_ARGUMENT,
                        "statistics has generation %.0f where %" PRId64 " belongs", rows[GA_GENERATION],
                        state->first_kept + (int64_t)i);
        summaries[i * ranges] =
            (struct ga_summary){ga_key(layout, rows[GA_BEST]), ga_key(layout, rows[GA_WORST]), .count = 1,
                                .shift = rows[GA_MEAN], .squares = rows[GA_VARIANCE]};
    }
    size_t start = (size_t)state->first_kept % ga_ring(layout), bytes = ranges * sizeof *summaries;
    size_t unwrapped = MIN(count, ga_ring(layout) - start);
    if (maker->upload(maker, history, start * bytes, summaries, unwrapped * bytes) ||
        maker->upload(maker, history, 0, summaries + unwrapped * ranges, (count - unwrapped) * bytes))
        return maker->cause->status;
    return LK_OK;
}

static lk_status place_history(struct maker *maker, const struct buffer *statistics, struct ga_state *state,
                               struct ga_layout *layout)
{
    uint64_t length = 0;
    const struct block *history = maker->allocate(
        maker, LK_DEVICE, (size_t)ga_ring(layout) * ga_ranges(layout) * sizeof(struct ga_summary));
    if (!history || (statistics && buffer_count(statistics, "statistics", LK_F64, &length, maker->cause)))
        return maker->cause->status;
    layout->history = history->address;
    if (length % GA_COLUMNS)
        return fail(maker->cause, LK_ERR_ARGUMENT,
                    "statistics has %" PRIu64 " elements, but needs %d for each generation that it covers",
                    length, GA_COLUMNS);
    if ((int64_t)(length / GA_COLUMNS) - 1 > state->standing.generation)
        return fail(maker->cause, LK_ERR_ARGUMENT,
                    "statistics covers %" PRIu64 " generations, but the population is at generation %" PRId64,
                    length / GA_COLUMNS, state->standing.generation);
    size_t count = MIN(length / GA_COLUMNS, layout->kept), bytes = count * GA_COLUMNS * sizeof(double);
    if (!count)
        return LK_OK;
    state->first_kept = state->standing.generation + 1 - (int64_t)count;
    double *rows = maker->borrow(maker, bytes);
    if (!rows || maker->download(maker, rows, statistics->block, statistics->block->bytes - bytes, bytes))
        return maker->cause->status;
    return restore_rows(maker, rows, state, layout, history);
}

lk_status past_place(struct maker *maker, const union value *arguments, struct ga_layout *layout)
{
    struct ga_state state = {.standing = {.generation = arguments[GENERATION].integer,
                                          .best_key = ga_key(layout, arguments[BEST_FITNESS].real),
                                          .best_generation = arguments[BEST_GENERATION].integer},
                             .first_kept = MAX(arguments[GENERATION].integer, 0)};
    for (unsigned range = 0; range < GA_MOST_RANGES; range++)
        state.range_best[range] = GA_KEY_NAN;
    const struct block *block = NULL;
    if (check_whole(arguments, maker->cause) || place_keys(maker, arguments[SCORES].body, layout) ||
        place_history(maker, arguments[STATISTICS].body, &state, layout) ||
        !(block = maker_place(maker, &state, sizeof state)))
        return maker->cause->status;
    layout->state = block->address;
    return LK_OK;
}
