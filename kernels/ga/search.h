/* A tile of local search: each gang works on a child's tour, until it is done or the worker is wanted. */
#ifndef KERNELS_GA_SEARCH_H
#define KERNELS_GA_SEARCH_H

#include "kernels/ga/moves.h"
#include "kernels/ga/step.h"

enum {
    SEARCH_MOST_TOURS = GANGS / 2,  /* more would share the worker's issue slots and cache with little gain */
    SEARCH_CITIES = GA_MOST_CITIES, /* of all the tours of a tile: more take longer to load and to store */
    SEARCH_GRACE_NS = 6000,   /* of work on the GPU in any case, so that a busy partition makes progress */
    SEARCH_SLICE_NS = 200000, /* on the CPU, where a worker is not told that it is wanted */
    SEARCH_STEPS_A_LOOK = 32, /* at the CPU's clock */
};

struct ga_search {
    uint64_t began_ns;
    uint32_t is_late, must_pause, searching;
    uint32_t onwards;                    /* tiles from this one to the last */
    uint32_t is_open[SEARCH_MOST_TOURS]; /* the tour came with a city awake */
    uint32_t awake[SEARCH_CITIES / 32 + SEARCH_MOST_TOURS];
    uint16_t cities[SEARCH_CITIES], positions[SEARCH_CITIES];
};

TEAM bool search_is_late(const struct ga_params *ga, uint64_t clock)
{
    return ga_has_budget(ga) && ga_is_over_budget(ga, clock);
}

#ifdef __CUDACC__

/* One thread of a gang that has no tour does this, while the others search. */
TEAM void search_watch(const struct ga_params *ga, struct ga_search *search)
{
    if (team_member() != BLOCK_THREADS - GANG_LANES)
        return;
    while (afresh(&search->searching)) {
        uint64_t clock = worker_clock_ns();
        if (clock - search->began_ns >= SEARCH_GRACE_NS &&
            (worker_is_wanted() || search_is_late(ga, clock))) {
            *static_cast<volatile uint32_t *>(&search->must_pause) = true;
            return;
        }
    }
}

#define search_goes_on(ga, search, steps) (!__any_sync(WHOLE_WARP, afresh(&(search)->must_pause)))
#define search_leave(search) atomicSub(&(search)->searching, 1)

#else

TEAM bool search_goes_on(const struct ga_params *ga, struct ga_search *search, uint32_t steps)
{
    if (steps % SEARCH_STEPS_A_LOOK == 0) {
        uint64_t clock = worker_clock_ns();
        search->must_pause = clock - search->began_ns >= SEARCH_SLICE_NS || search_is_late(ga, clock);
    }
    return !search->must_pause;
}

#define search_watch(ga, search) ((void)0)
#define search_leave(search) ((void)0)

#endif

TEAM struct tour search_tour(const struct ga_layout *layout, struct ga_search *search, uint32_t number)
{
    uint32_t length = layout->genes.value;
    struct tour tour = {&search->cities[number * length], &search->positions[number * length],
                        &search->awake[number * ga_awake_words(layout)], length};
    return tour;
}

TEAM void search_one(const struct ga_params *ga, struct ga_search *search, uint32_t number, uint64_t *key)
{
    const struct ga_layout *layout = &ga->layout;
    struct tour tour = search_tour(layout, search, number);
    int64_t gain = 0;
    uint32_t city = tour_next_awake(&tour);
    for (uint32_t steps = 1; city != UINT32_MAX && search_goes_on(ga, search, steps); steps++) {
        gain += tour_improve_at(layout, &tour, city);
        city = tour_next_awake(&tour);
    }
    if (!gang_leads())
        return;
    search_leave(search);
    if (gain)
        *key = ga_key(layout, ga_fitness(layout, *key) - (double)gain);
    if (city != UINT32_MAX)
        word_max(&layout->state->unsearched, search->onwards);
}

/* A phase's first tile works even if it is late, so that jobs with a small budget make progress. */
TEAM void ga_search(const struct ga_params *ga, const struct ga_standing *now, uint32_t in_phase,
                    struct ga_search *search)
{
    const struct ga_layout *layout = &ga->layout;
    uint32_t onwards = now->unsearched - in_phase;
    uint32_t tile = ga_pieces(layout->size.value, layout->tours.searched) - onwards;
    uint32_t tours = tile_share(layout->size.value, layout->tours.searched, tile),
             words = ga_awake_words(layout);
    uint32_t first = ga_slot(layout, !now->side, tile * layout->tours.searched);
    uint32_t *awake = FAR(uint32_t, layout->tours.awake) + tile * layout->tours.searched * words;
    EACH_GANG (number, tours) {
        uint32_t sleeps = true;
        EACH_LANE_AHEAD (word, words)
            sleeps &= !(search->awake[number * words + word] = awake[number * words + word]);
        sleeps = gang_least(sleeps);
        if (gang_leads())
            search->is_open[number] = !sleeps;
    }
    if (team_leads()) {
        search->began_ns = worker_clock_ns();
        search->is_late = in_phase && search_is_late(ga, search->began_ns);
        search->onwards = onwards;
        search->must_pause = false;
        search->searching = tours;
    }
    team_sync();
    uint32_t open = 0;
    for (uint32_t number = 0; number < tours; number++)
        open |= search->is_open[number];
    if (open && search->is_late && team_leads())
        word_max(&layout->state->unsearched, onwards);
    if (!open || search->is_late)
        return;

    EACH (item, 0, tours * layout->genes.value) {
        struct split at = divide(item, &layout->genes);
        uint16_t city = FAR(const uint16_t, ga_row(layout, first + at.quotient))[at.remainder];
        search->cities[item] = city;
        search->positions[item - at.remainder + city] = (uint16_t)at.remainder;
    }
    team_sync();
    EACH_GANG (number, tours)
        search_one(ga, search, number, &FAR(uint64_t, layout->keys)[first + number]);
    search_watch(ga, search);
    team_sync();
    EACH (item, 0, tours * layout->genes.value) {
        struct split at = divide(item, &layout->genes);
        FAR(uint16_t, ga_row(layout, first + at.quotient))[at.remainder] = search->cities[item];
    }
    EACH_FROM_LAST (word, tours * words)
        awake[word] = search->awake[word];
}

#endif
