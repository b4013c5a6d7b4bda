/*
 * ga, ga_ask, ga_tell, ga_put and ga_read: five tasks over one set of phases.
 *
 * A generation is mostly one phase. While it is bred, other tiles survey its parents' generation, so the
 * stops that depend on fitness are seen a phase late, and the children are then dropped. Every job opens with
 * a survey, which makes up for one that a cancelled job left out.
 */
#ifndef KERNELS_GA_STEP_H
#define KERNELS_GA_STEP_H

#include "kernels/ga/layout.h"
#include "kernels/worker/step.h"

enum ga_task { GA_RUN, GA_ASK, GA_TELL, GA_PUT, GA_READ };

enum ga_phase {
    GA_OPEN,    /* a survey */
    GA_BREED,   /* tiles for the islands' best, for broods of children, and for a survey */
    GA_IMPROVE, /* local search, as often as it takes */
    GA_SCORE,   /* takes what is told */
    GA_IMPORT,  /* copies the population to the other side, with newcomers in their places */
    GA_ADOPT,   /* works out their fitness, or that of children who were bred in parts */
    GA_CLOSE,   /* a survey */
    GA_EXPORT,
};

/* A phase's id is one of those. Above it, a run's breeding has the moment if that fits, to save tiles a trip.
 */
enum { GA_PHASE_BITS = 3, GA_PHASE_MASK = (1 << GA_PHASE_BITS) - 1, GA_MOMENTS = 1 << (31 - GA_PHASE_BITS) };

enum { GA_ROWS_TILE = 64 }; /* of statistics: two for each gang */

struct ga_stops {
    double generations, target, budget_us;
    int64_t stall;
};

/* A step's buffers. Any may be NULL. */
struct ga_transfer {
    void *genomes, *fitness, *best_genome;
    double *bounds, *statistics;
    uint32_t first, count; /* of the individuals in `genomes` and `fitness` */
    uint32_t rows;
    uint16_t tile; /* in elements */
    bool fitness_is_f32;
};

struct ga_params {
    struct ga_layout layout;
    union {
        struct ga_stops stops;
        struct ga_transfer transfer;
    };
    uint8_t task;
};

PORTABLE uint32_t ga_pieces(uint32_t count, uint32_t size)
{
    return (count + size - 1) / size;
}

/* What GA_EXPORT writes, in the order of its tiles. */
enum ga_part { GA_GENOMES, GA_FITNESS, GA_BEST_GENOME, GA_BOUNDS, GA_STATISTICS, GA_PARTS };

PORTABLE uint32_t ga_part_tiles(const struct ga_params *ga, unsigned part)
{
    const struct ga_transfer *out = &ga->transfer;
    uint32_t genes = ga->layout.genes.value;
    if (part == GA_STATISTICS)
        return ga_pieces(out->rows, GA_ROWS_TILE);
    return ga_pieces(part == GA_GENOMES && out->genomes           ? out->count * genes
                     : part == GA_FITNESS && out->fitness         ? out->count
                     : part == GA_BEST_GENOME && out->best_genome ? genes
                     : part == GA_BOUNDS && out->bounds           ? 2 * genes
                                                                  : 0,
                     out->tile);
}

PORTABLE struct phase ga_export_phase(const struct ga_params *ga)
{
    uint32_t tiles = 0;
    NO_UNROLL
    for (unsigned part = 0; part < GA_PARTS; part++)
        tiles += ga_part_tiles(ga, part);
    return phase_of(GA_EXPORT, tiles);
}

PORTABLE struct phase ga_breed_phase(const struct ga_layout *layout)
{
    return phase_of(GA_BREED,
                    layout->islands.value * layout->slices + layout->brood_tiles + ga_ranges(layout));
}

PORTABLE struct phase ga_with_moment(struct phase phase, const struct ga_standing *now)
{
    if (now->generation > 0 && now->generation < GA_MOMENTS)
        phase.id |= ((uint32_t)now->generation << 1 | now->side) << GA_PHASE_BITS;
    return phase;
}

PORTABLE struct ga_moment ga_moment_of(uint32_t id, const struct ga_standing *now)
{
    struct ga_moment moment = {id >> GA_PHASE_BITS >> 1, id >> GA_PHASE_BITS & 1};
    if (!moment.generation) {
        moment.generation = now->generation;
        moment.side = now->side;
    }
    return moment;
}

PORTABLE struct phase ga_close_phase(const struct ga_layout *layout)
{
    return phase_of(GA_CLOSE, ga_ranges(layout));
}

PORTABLE bool ga_searches(const struct ga_layout *layout)
{
    return layout->storage == GA_U16 && layout->tours.searched;
}

/*
 * The standing with the latest survey taken in, whose tiles have saved the genome of each range's best that
 * beats the best so far. To do so again changes nothing. With one range, all loads travel together.
 */
PORTABLE struct ga_standing ga_settle(const struct ga_layout *layout)
{
    const struct ga_state *state = layout->state;
    uint64_t best = state->range_best[0];
    struct ga_standing now = state->standing;
    NO_UNROLL
    for (uint32_t range = 0;; best = state->range_best[range]) {
        if (best < now.best_key) {
            now.best_key = best;
            now.best_generation = now.generation;
            now.champion = range;
        }
        if (++range == ga_ranges(layout))
            return now;
    }
}

PORTABLE void ga_turn_over(struct ga_standing *now, int64_t generations)
{
    now->generation += generations;
    now->side ^= 1;
    now->is_pending = false;
}

/* ---- Running generations ---- */

PORTABLE lk_ga_stop ga_fitness_stop(const struct ga_params *ga, const struct ga_standing *now)
{
    double best = ga_fitness(&ga->layout, now->best_key);
    if (ga->layout.maximises ? best >= ga->stops.target : best <= ga->stops.target)
        return LK_STOP_TARGET;
    bool has_stalled = now->generation >= 0 && now->generation - now->best_generation >= ga->stops.stall;
    return has_stalled ? LK_STOP_STALL : LK_STOP_GENERATIONS;
}

PORTABLE bool ga_has_run_enough(const struct ga_params *ga, const struct ga_standing *now)
{
    return now->generation >= 0 && !((double)(now->generation - now->started_from) < ga->stops.generations);
}

PORTABLE bool ga_has_budget(const struct ga_params *ga)
{
    return ga->stops.budget_us != __builtin_inf();
}

/* Whether work until `until_ns` leaves no time for the closing survey. */
PORTABLE bool ga_is_over_budget(const struct ga_params *ga, uint64_t until_ns)
{
    return !((double)(int64_t)(until_ns - ga->layout.state->pace.charged_from_ns) <
             ga->stops.budget_us * 1000);
}

/* Breeding must fit whole. What local search has done stays for the next job, so it may be broken off. */
PORTABLE bool ga_is_out_of_time(const struct ga_params *ga, uint32_t finished, bool would_breed)
{
    struct ga_state *state = ga->layout.state;
    struct ga_pace *pace = &state->pace;
    uint64_t clock = worker_clock_ns(), breeding_ns = finished == GA_BREED  ? clock - pace->phase_ns
                                                      : finished == GA_OPEN ? 0
                                                                            : pace->breeding_ns;
    if (finished == GA_OPEN)
        pace->charged_from_ns = state->began_ns - (clock - state->began_ns);
    bool is_over = ga_is_over_budget(ga, clock + (would_breed ? breeding_ns : 0));
    pace->breeding_ns = breeding_ns;
    pace->phase_ns = clock;
    return is_over;
}

/* Under a budget a phase takes only some, since even a tile that finds it spent takes time. */
PORTABLE uint32_t ga_search_tiles(const struct ga_params *ga, const struct ga_standing *now)
{
    enum { MOST_IN_BUDGET = 256 };
    return ga_has_budget(ga) && now->unsearched > MOST_IN_BUDGET ? (uint32_t)MOST_IN_BUDGET : now->unsearched;
}

PORTABLE struct phase ga_run_next(const struct ga_params *ga, struct ga_standing *now, uint32_t finished)
{
    const struct ga_layout *layout = &ga->layout;
    if (finished == GA_OPEN)
        now->started_from = now->generation < 0 ? 0 : now->generation;
    if (finished == GA_CLOSE || ga_fitness_stop(ga, now) != LK_STOP_GENERATIONS)
        return phase_of(0, 0);

    if (finished == GA_BREED && layout->part_bits)
        return phase_of(GA_ADOPT, layout->size.value);
    finished = finished == GA_ADOPT ? (uint32_t)GA_BREED : finished;
    if (finished == GA_IMPROVE) {
        uint32_t left = (uint32_t)layout->state->unsearched;
        now->unsearched = left ? left : now->unsearched - ga_search_tiles(ga, now);
    } else if (finished == GA_BREED) {
        now->unsearched = ga_searches(layout) && now->generation >= 0
                              ? ga_pieces(layout->size.value, layout->tours.searched)
                              : 0;
        now->is_pending = true;
    }
    if (now->is_pending && now->unsearched)
        layout->state->unsearched = 0;
    else if (now->is_pending)
        ga_turn_over(now, 1);

    /* Generation 0 is made in any case. */
    bool is_late = ga_has_budget(ga) && ga_is_out_of_time(ga, finished, !now->is_pending);
    if (ga_has_run_enough(ga, now) || (is_late && now->generation >= 0))
        return finished == GA_OPEN || now->is_pending ? phase_of(0, 0) : ga_close_phase(layout);
    return now->is_pending ? phase_of(GA_IMPROVE, ga_search_tiles(ga, now))
                           : ga_with_moment(ga_breed_phase(layout), now);
}

PORTABLE uint64_t ga_stop(const struct ga_params *ga, const struct ga_standing *now)
{
    lk_ga_stop stop = ga_fitness_stop(ga, now);
    return stop == LK_STOP_GENERATIONS && !ga_has_run_enough(ga, now) ? LK_STOP_BUDGET : stop;
}

/* ---- The other tasks ---- */

PORTABLE struct phase ga_transfer_next(const struct ga_params *ga, struct ga_standing *now, uint32_t finished)
{
    const struct ga_layout *layout = &ga->layout;
    switch (finished) {
    case GA_OPEN:
        if (ga->task == GA_PUT) {
            now->is_pending = false;
            layout->state->refused = 0;
            return phase_of(GA_IMPORT,
                            ga_pieces(layout->size.value * layout->genes.value, ga->transfer.tile));
        }
        if (ga->task == GA_TELL)
            return phase_of(GA_SCORE, now->is_pending ? ga_pieces(layout->size.value, ga->transfer.tile) : 0);
        return ga->task == GA_ASK && !now->is_pending ? ga_breed_phase(layout) : ga_export_phase(ga);
    case GA_BREED:
        now->is_pending = true;
        return ga_export_phase(ga);
    case GA_IMPORT:
        return phase_of(GA_ADOPT, ga_pieces(ga->transfer.count, layout->brood));
    case GA_ADOPT:
    case GA_SCORE:
        if (finished == GA_ADOPT && layout->state->refused)
            return phase_of(0, 0);
        ga_turn_over(now, finished == GA_SCORE);
        return ga_close_phase(layout);
    default:
        return phase_of(0, 0);
    }
}

PORTABLE struct phase ga_next(const void *params, uint32_t finished, uint64_t *results)
{
    const struct ga_params *ga = (const struct ga_params *)params;
    struct ga_state *state = ga->layout.state;
    struct ga_standing now = ga_settle(&ga->layout);
    finished &= GA_PHASE_MASK;
    struct phase phase =
        ga->task == GA_RUN ? ga_run_next(ga, &now, finished) : ga_transfer_next(ga, &now, finished);
    state->standing = now;
    if (phase.tiles)
        return phase;

    /* Release: the standing comes before the population's next job. The sequencer fences only between phases.
     */
    fence_writes(REACH_DEVICE);
    double best = ga_fitness(&ga->layout, now.best_key);
    memcpy(&results[0], &best, sizeof best);
    results[1] = (uint64_t)now.generation;
    results[2] = ga->task == GA_RUN                     ? ga_stop(ga, &now)
                 : ga->task == GA_TELL                  ? finished == GA_OPEN
                 : ga->task == GA_PUT && state->refused ? ga->transfer.count - state->refused + 1
                 : ga->task == GA_READ                  ? (uint64_t)now.best_generation
                                                        : 0;
    return phase;
}

#endif
