/* A tile that sums up the fitness of a range of individuals, and saves a genome that beats the best so far.
 */
#ifndef KERNELS_GA_SURVEY_H
#define KERNELS_GA_SURVEY_H

#include "kernels/ga/layout.h"
#include "kernels/worker/gang.h"

struct ga_tally {
    struct entrant best;
    uint64_t worst;
    double sum, squares;
    uint32_t count;
};

struct ga_survey {
    struct ga_tally tallies[GANGS];
    struct entrant best;
};

TEAM struct ga_tally tally_of_none(void)
{
    struct ga_tally tally = {no_entrant(), 0, 0, 0, 0};
    return tally;
}

TEAM void tally_add(struct ga_tally *tally, struct ga_tally more)
{
    tally->best = winner_of(tally->best, more.best);
    tally->worst = more.worst > tally->worst ? more.worst : tally->worst;
    tally->sum += more.sum;
    tally->squares += more.squares;
    tally->count += more.count;
}

TEAM struct ga_tally gang_tally(struct ga_tally mine)
{
    struct ga_tally all = {gang_winner(mine.best), ~gang_least_long(~mine.worst), gang_sum(mine.sum),
                           gang_sum(mine.squares), gang_sum(mine.count)};
    return all;
}

TEAM void ga_copy_piece(const struct ga_layout *layout, uint32_t to, uint32_t from, uint32_t piece)
{
    struct piece {
        alignas(GA_ROW_ALIGN) unsigned char bytes[GA_ROW_ALIGN];
    };
    FAR(struct piece, ga_row(layout, to))[piece] = FAR(const struct piece, ga_row(layout, from))[piece];
}

TEAM void ga_survey(const struct ga_layout *layout, const struct ga_state *state, uint32_t range,
                    struct ga_survey *survey)
{
    enum { SHARE = GA_RANGE / GANGS, LEAST_SHARE = 4 * GANG_LANES };
    if (state->generation < 0)
        return;
    uint32_t first = ga_slot(layout, state->side, range * GA_RANGE);
    uint32_t count = tile_share(layout->size.value, GA_RANGE, range);
    uint32_t share = count > GANGS * LEAST_SHARE ? SHARE : LEAST_SHARE, shares = (count + share - 1) / share;
    const uint64_t *keys = FAR(const uint64_t, layout->keys) + first;
    /* About a value of the set, the squares lose little to cancellation. */
    double shift = ga_fitness(layout, keys[0]);
    shift = shift - shift == 0 ? shift : 0;
    EACH_GANG (part, shares) {
        struct ga_tally tally = tally_of_none();
        UNROLL_4
        EACH_LANE (i, lesser(share, count - part * share)) {
            uint64_t key = keys[part * share + i];
            double value = ga_fitness(layout, key) - shift;
            struct ga_tally one = {entrant_of(key, part * share + i), key, value, value * value, 1};
            tally_add(&tally, key == GA_KEY_NAN ? tally_of_none() : one);
        }
        tally = gang_tally(tally);
        if (gang_leads())
            survey->tallies[part] = tally;
    }
    team_sync();
    EACH_GANG (only, 1) {
        struct ga_tally tally = tally_of_none();
        EACH_LANE (part, shares)
            tally_add(&tally, survey->tallies[part]);
        tally = gang_tally(tally);
        struct ga_summary summary = {tally.best.key, tally.worst, (double)tally.count,
                                     shift,          tally.sum,   tally.squares};
        if (gang_leads()) {
            FAR(struct ga_summary, ga_summaries(layout, state->generation))[range] = summary;
            FAR(struct ga_state, layout->state)->range_best[range] = tally.best.key;
            survey->best = tally.best;
        }
    }
    team_sync();
    if (survey->best.key < state->best_key)
        EACH (piece, 0, layout->pitch / GA_ROW_ALIGN)
            ga_copy_piece(layout, ga_champion_slot(layout, range), first + survey->best.index, piece);
}

#endif
