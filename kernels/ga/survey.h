/* A tile that sums up the fitness of a range of individuals, and saves a genome that beats the best so far.
 */
#ifndef KERNELS_GA_SURVEY_H
#define KERNELS_GA_SURVEY_H

#include "kernels/ga/layout.h"
#include "kernels/worker/gang.h"

/* What each gang has found in its part of the range. */
struct ga_survey {
    struct entrant best[GANGS];
    uint64_t worst[GANGS];
    double sum[GANGS], squares[GANGS];
    uint32_t count[GANGS];
    struct entrant winner; /* of all parts */
};

TEAM void ga_copy_piece(const struct ga_layout *layout, uint32_t to, uint32_t from, uint32_t piece)
{
    struct piece {
        alignas(GA_ROW_ALIGN) unsigned char bytes[GA_ROW_ALIGN];
    };
    FAR(struct piece, ga_row(layout, to))[piece] = FAR(const struct piece, ga_row(layout, from))[piece];
}

TEAM void survey_extremes(const uint64_t *keys, uint32_t first, uint32_t count, struct ga_survey *survey,
                          uint32_t part)
{
    struct entrant best = no_entrant();
    uint64_t worst = 0;
    EACH_LANE_AHEAD (i, count) {
        uint64_t key = keys[first + i];
        best = key < best.key ? entrant_of(key, first + i) : best;
        worst = key > worst && key != GA_KEY_NAN ? key : worst;
    }
    best = gang_winner(best);
    worst = gang_most_long(worst);
    if (gang_leads()) {
        survey->best[part] = best;
        survey->worst[part] = worst;
    }
}

TEAM struct entrant survey_best(const struct ga_survey *survey, uint32_t parts)
{
    struct entrant best = no_entrant();
    EACH_LANE (part, parts)
        best = winner_of(best, survey->best[part]);
    return gang_winner(best);
}

/* About a value of the set, the squares lose little to cancellation. */
TEAM double survey_shift(struct entrant best)
{
    double cost = ga_cost(best.key);
    return cost - cost == 0 ? cost : 0;
}

TEAM void survey_moments(const uint64_t *keys, uint32_t count, double shift, struct ga_survey *survey,
                         uint32_t part)
{
    double sum = 0, squares = 0;
    uint32_t known = 0;
    EACH_LANE_AHEAD (i, count) {
        double value = ga_cost(keys[i]) - shift;
        if (value == value) {
            sum += value;
            squares += value * value;
            known++;
        }
    }
    sum = gang_sum(sum);
    squares = gang_sum(squares);
    known = gang_sum(known);
    if (gang_leads()) {
        survey->sum[part] = sum;
        survey->squares[part] = squares;
        survey->count[part] = known;
    }
}

TEAM struct ga_summary survey_summary(const struct ga_layout *layout, const struct ga_survey *survey,
                                      uint32_t parts)
{
    uint64_t worst = 0;
    double sum = 0, squares = 0;
    uint32_t known = 0;
    EACH_LANE (part, parts) {
        worst = survey->worst[part] > worst ? survey->worst[part] : worst;
        sum += survey->sum[part];
        squares += survey->squares[part];
        known += survey->count[part];
    }
    double sign = layout->maximises ? -1 : 1;
    struct ga_summary summary = {survey->winner.key,      gang_most_long(worst),
                                 (double)gang_sum(known), sign * survey_shift(survey->winner),
                                 sign * gang_sum(sum),    gang_sum(squares)};
    return summary;
}

TEAM void ga_survey(const struct ga_layout *layout, struct ga_moment now, uint32_t range,
                    struct ga_survey *survey)
{
    enum { SHARE = GA_RANGE / GANGS, LEAST_SHARE = 4 * GANG_LANES };
    struct ga_state *state = FAR(struct ga_state, layout->state);
    uint64_t best_so_far = state->standing.best_key;
    if (now.generation < 0)
        return;
    uint32_t first = ga_slot(layout, now.side, range * GA_RANGE);
    uint32_t count = tile_share(layout->size.value, GA_RANGE, range);
    bool is_short = count <= GANGS * LEAST_SHARE;
    uint32_t share = is_short ? LEAST_SHARE : SHARE;
    uint32_t parts = is_short ? (count + LEAST_SHARE - 1) / LEAST_SHARE : (count + SHARE - 1) / SHARE;
    const uint64_t *keys = FAR(const uint64_t, layout->keys) + first;
    EACH_GANG (part, parts)
        survey_extremes(keys, part * share, lesser(share, count - part * share), survey, part);
    team_sync();
    EACH_GANG (part, parts) {
        struct entrant best = survey_best(survey, parts);
        if (part == 0 && gang_leads())
            survey->winner = best;
        survey_moments(&keys[part * share], lesser(share, count - part * share), survey_shift(best), survey,
                       part);
    }
    team_sync();
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a range has at least one part */
    EACH_FROM_LAST (piece, survey->winner.key < best_so_far ? layout->pitch / GA_ROW_ALIGN : 0)
        ga_copy_piece(layout, ga_champion_slot(layout, range), first + survey->winner.index, piece);
    EACH_GANG (only, 1) {
        struct ga_summary summary = survey_summary(layout, survey, parts);
        if (gang_leads()) {
            FAR(struct ga_summary, ga_summaries(layout, now.generation))[range] = summary;
            state->range_best[range] = summary.best;
        }
    }
}

#endif
