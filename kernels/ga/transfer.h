/* The tiles that move genomes, fitness and statistics between a population and buffers. */
#ifndef KERNELS_GA_TRANSFER_H
#define KERNELS_GA_TRANSFER_H

#include "kernels/ga/genes.h"
#include "kernels/ga/order.h"
#include "kernels/ga/step.h"

#define EACH_OF_TILE(i, transfer, tile_, count) \
    EACH (i, (tile_) * (transfer)->tile, lesser(((tile_) + 1) * (transfer)->tile, count))

/* ---- In ---- */

TEAM uint64_t told_key(const struct ga_params *ga, uint32_t index)
{
    const void *fitness = ga->transfer.fitness;
    if (!fitness)
        return GA_KEY_NAN;
    return ga_key(&ga->layout, ga->transfer.fitness_is_f32 ? (double)FAR(const float, fitness)[index]
                                                           : FAR(const double, fitness)[index]);
}

TEAM void ga_score(const struct ga_params *ga, const struct ga_standing *now, uint32_t tile)
{
    const struct ga_layout *layout = &ga->layout;
    EACH_OF_TILE (i, &ga->transfer, tile, layout->size.value)
        FAR(uint64_t, layout->keys)[ga_slot(layout, !now->side, i)] = told_key(ga, i);
}

TEAM void refuse_newcomer(const struct ga_params *ga, uint32_t newcomer)
{
    word_max(&ga->layout.state->refused, ga->transfer.count - newcomer);
}

TEAM void ga_import(const struct ga_params *ga, const struct ga_standing *now, uint32_t tile)
{
    const struct ga_layout *layout = &ga->layout;
    const struct ga_transfer *in = &ga->transfer;
    uint64_t *keys = FAR(uint64_t, layout->keys);
    EACH_OF_TILE (i, in, tile, layout->size.value * layout->genes.value) {
        struct split at = divide(i, &layout->genes);
        uint32_t from = ga_slot(layout, now->side, at.quotient),
                 to = ga_slot(layout, !now->side, at.quotient);
        uint32_t newcomer = at.quotient - in->first;
        bool is_new = newcomer < in->count;
        double value = is_new ? ga_element_get(layout, in->genomes, i - in->first * layout->genes.value)
                              : ga_stored_get(layout, ga_row(layout, from), at.remainder);
        if (is_new && !ga_is_within(layout, at.remainder, value)) {
            refuse_newcomer(ga, newcomer);
            value = 0;
        }
        ga_stored_set(layout, ga_row(layout, to), at.remainder, value);
        if (at.remainder == 0)
            keys[to] = is_new ? told_key(ga, newcomer) : keys[from];
    }
}

/* After breed_orders() on newcomers: a gene that is there twice has only one of its positions noted. */
TEAM void refuse_repeats(const struct ga_params *ga, const struct ga_brood *brood,
                         const struct ga_order *order)
{
    EACH (item, 0, brood->count * ga->layout.genes.value) {
        struct split at = divide(item, &ga->layout.genes);
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): breeding filled as many */
        if (order->in_mother[item - at.remainder + order->child[item]] != at.remainder)
            refuse_newcomer(ga, brood->first + at.quotient - ga->transfer.first);
    }
}

/* ---- Out ---- */

/* A gang merges a generation's ranges. A restored row is one summary with a count of 1, and keeps its bits.
 */
TEAM void export_row(const struct ga_layout *layout, int64_t generation, double *row)
{
    const struct ga_summary *ranges = FAR(const struct ga_summary, ga_summaries(layout, generation));
    uint64_t best = GA_KEY_NAN, worst = 0;
    double count = 0, total = 0, spread = 0;
    EACH_LANE (i, ga_ranges(layout)) {
        struct ga_summary range = ranges[i];
        best = range.count && range.best < best ? range.best : best;
        worst = range.worst > worst ? range.worst : worst;
        count += range.count;
        total += range.count * range.shift + range.sum;
    }
    count = gang_sum(count);
    double share = count ? reciprocal(count) : __builtin_nan(""), mean = gang_sum(total) * share;
    EACH_LANE (i, ga_ranges(layout)) {
        double offset = ranges[i].shift - mean;
        if (ranges[i].count)
            spread += ranges[i].squares + offset * (2 * ranges[i].sum + offset * ranges[i].count);
    }
    spread = gang_sum(spread);
    best = gang_least_long(best);
    worst = count ? gang_most_long(worst) : GA_KEY_NAN;
    EACH_LANE (column, GA_COLUMNS)
        row[column] = column == GA_GENERATION ? (double)generation
                      : column == GA_MEAN     ? mean
                      : column == GA_VARIANCE ? (spread < 0 ? 0 : spread * share)
                                              : ga_fitness(layout, column == GA_BEST ? best : worst);
}

TEAM void export_statistics(const struct ga_params *ga, const struct ga_standing *now, uint32_t tile)
{
    int64_t oldest = now->generation + 1 - lesser(ga->transfer.rows, ga->layout.kept);
    oldest = oldest < ga->layout.state->first_kept ? ga->layout.state->first_kept : oldest;
    EACH_GANG (number, tile_share(ga->transfer.rows, GA_ROWS_TILE, tile)) {
        uint32_t i = tile * GA_ROWS_TILE + number;
        double *row = FAR_AT(double, ga->transfer.statistics, i *GA_COLUMNS);
        if (oldest + i <= now->generation)
            export_row(&ga->layout, oldest + i, row);
        else
            EACH_LANE (column, GA_COLUMNS)
                row[column] = column == GA_GENERATION ? -1 : 0;
    }
}

TEAM void export_genomes(const struct ga_params *ga, void *to, uint32_t first, uint32_t count, uint32_t tile)
{
    const struct ga_layout *layout = &ga->layout;
    EACH_OF_TILE (i, &ga->transfer, tile, count * layout->genes.value) {
        struct split at = divide(i, &layout->genes);
        ga_element_set(layout, to, i,
                       ga_stored_get(layout, ga_row(layout, first + at.quotient), at.remainder));
    }
}

TEAM void ga_export(const struct ga_params *ga, const struct ga_standing *now, uint32_t tile)
{
    const struct ga_layout *layout = &ga->layout;
    const struct ga_transfer *out = &ga->transfer;
    uint32_t part = 0, first = ga_slot(layout, now->side ^ (ga->task == GA_ASK), 0);
    NO_UNROLL
    while (tile >= ga_part_tiles(ga, part))
        tile -= ga_part_tiles(ga, part++);
    if (part == GA_GENOMES) {
        export_genomes(ga, out->genomes, first, out->count, tile);
    } else if (part == GA_BEST_GENOME) {
        /* Until one has had a fitness, any individual is as good as another. */
        export_genomes(ga, out->best_genome,
                       now->best_key == GA_KEY_NAN ? first : ga_champion_slot(layout, now->champion), 1,
                       tile);
    } else if (part == GA_FITNESS) {
        const uint64_t *keys = FAR(const uint64_t, layout->keys) + first;
        double *fitness = FAR(double, out->fitness);
        EACH_OF_TILE (i, out, tile, out->count)
            fitness[i] = ga_fitness(layout, now->generation < 0 ? GA_KEY_NAN : keys[i]);
    } else if (part == GA_BOUNDS) {
        EACH_OF_TILE (i, out, tile, 2 * layout->genes.value)
            FAR(double, out->bounds)[i] = ga_bound(layout, i / 2, i % 2);
    } else {
        export_statistics(ga, now, tile);
    }
}

#endif
