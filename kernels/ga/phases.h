/* Which tile does what. Whoever includes this has declared ga_breed_f32() and ga_breed_f64(). */
#ifndef KERNELS_GA_PHASES_H
#define KERNELS_GA_PHASES_H

#include "kernels/ga/elect.h"
#include "kernels/ga/search.h"
#include "kernels/ga/transfer.h"

TEAM void ga_breed(const struct ga_params *ga, const struct ga_brood *brood, void *arena)
{
    if (ga->layout.storage == GA_F32) {
        ga_breed_f32(&ga->layout, brood, arena);
    } else if (ga->layout.storage == GA_F64) {
        ga_breed_f64(&ga->layout, brood, arena);
    } else {
        breed_orders(&ga->layout, brood, (struct ga_order *)arena);
        if (ga->task == GA_PUT)
            refuse_repeats(ga, brood, (const struct ga_order *)arena);
    }
}

TEAM void ga_describe_brood(const struct ga_params *ga, struct ga_moment now, bool adopts, uint32_t number,
                            struct ga_brood *brood)
{
    const struct ga_layout *layout = &ga->layout;
    uint32_t bits = adopts ? 0 : layout->part_bits, whole = number >> bits, part = number - (whole << bits);
    bool is_put = ga->task == GA_PUT;
    uint32_t count = tile_share(is_put ? ga->transfer.count : layout->size.value, layout->brood, whole);
    uint32_t stretches = count * ga_pieces(layout->genes.value, GA_STRETCH);
    brood->generation = now.generation + 1;
    brood->first = (is_put ? ga->transfer.first : 0) + whole * layout->brood;
    brood->count = count;
    brood->source = now.side ^ adopts;
    brood->side = now.side ^ 1;
    brood->from = stretches * part >> bits;
    brood->to = stretches * (part + 1) >> bits;
    brood->is_part = bits;
    brood->is_new = is_put || now.generation < 0;
    brood->as_they_are = adopts || now.generation < 0;
}

/* The tiles of a survey, of breeding and of adopting. Those that take longest come first. */
TEAM void ga_generation_tile(const struct ga_params *ga, const struct ga_standing *standing, uint32_t id,
                             uint32_t tile, void *arena)
{
    const struct ga_layout *layout = &ga->layout;
    uint32_t phase = id & GA_PHASE_MASK;
    uint32_t elections = phase == GA_BREED ? layout->islands.value * layout->slices : 0;
    uint32_t broods = phase == GA_BREED ? layout->brood_tiles : 0, number = tile - elections;
    if (phase != GA_ADOPT && tile >= elections + broods) {
        ga_survey(layout, ga_moment_of(id, standing), number - broods, (struct ga_survey *)arena);
        return;
    }

    /* The brood lies in the arena, to spare registers. What all gangs run takes longer than to wait for one.
     */
    struct ga_brood *brood = (struct ga_brood *)arena;
    if (team_leads())
        ga_describe_brood(ga, ga_moment_of(id, standing), phase == GA_ADOPT, number, brood);
    team_sync();
    if (tile < elections)
        ga_elect(layout, brood, tile, (struct ga_election *)(brood + 1));
    else
        ga_breed(ga, brood, brood + 1);
}

TEAM void ga_run_tile(const struct ga_params *ga, uint32_t phase, uint32_t tile, void *arena)
{
    struct ga_state *state = FAR(struct ga_state, ga->layout.state);
    const struct ga_standing *now = &state->standing;
    if (phase == GA_OPEN && tile == 0 && team_leads())
        state->began_ns = worker_clock_ns();
    if (phase == GA_IMPROVE)
        ga_search(ga, now, tile, (struct ga_search *)arena);
    else if (phase == GA_SCORE)
        ga_score(ga, now, tile);
    else if (phase == GA_IMPORT)
        ga_import(ga, now, tile);
    else if (phase == GA_EXPORT)
        ga_export(ga, now, tile);
    else
        ga_generation_tile(ga, now, phase, tile, arena);
}

#endif
