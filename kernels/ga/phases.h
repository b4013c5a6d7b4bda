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

/* The tiles of a survey, of breeding and of adopting. Those that take longest come first. */
TEAM void ga_generation_tile(const struct ga_params *ga, const struct ga_state *state, uint32_t phase,
                             uint32_t tile, void *arena)
{
    const struct ga_layout *layout = &ga->layout;
    bool adopts = phase == GA_ADOPT;
    uint32_t elections = phase == GA_BREED ? ga_election_tiles(layout) : 0;
    uint32_t others = adopts ? 0 : elections + ga_ranges(layout);
    struct ga_brood brood = {state->generation + 1,          0, 0, state->side ^ adopts, state->side ^ 1,
                             adopts || state->generation < 0};
    if (tile < elections) {
        ga_elect(layout, &brood, tile, (struct ga_election *)arena);
    } else if (tile < others) {
        ga_survey(layout, state, tile - elections, (struct ga_survey *)arena);
    } else {
        brood.first = (adopts ? ga->transfer.first : 0) + (tile - others) * layout->brood;
        brood.count =
            tile_share(adopts ? ga->transfer.count : layout->size.value, layout->brood, tile - others);
        ga_breed(ga, &brood, arena);
    }
}

TEAM void ga_run_tile(const struct ga_params *ga, uint32_t phase, uint32_t tile, void *arena)
{
    struct ga_state *state = FAR(struct ga_state, ga->layout.state);
    if (phase == GA_OPEN && tile == 0 && team_leads())
        state->began_ns = worker_clock_ns();
    if (phase == GA_IMPROVE)
        ga_search(ga, state, tile, (struct ga_search *)arena);
    else if (phase == GA_SCORE)
        ga_score(ga, state, tile);
    else if (phase == GA_IMPORT)
        ga_import(ga, state, tile);
    else if (phase == GA_EXPORT)
        ga_export(ga, state, tile);
    else
        ga_generation_tile(ga, state, phase, tile, arena);
}

#endif
