/*
 * A series is phases that open together, with their tiles numbered through. A worker claims a tile of a later
 * one while the earlier ones run, and starts it as soon as they have finished. That takes the opening and the
 * claim out of the time between two phases. In return the worker is held while it waits, so series are only
 * for short tiles.
 *
 * A kind opens one by giving the first phase's id with the tiles of all, and says which is which in
 * K_locate(). That is called only for a step whose `has_series` says so.
 */
#ifndef KERNELS_SERIES_H
#define KERNELS_SERIES_H

#include "kernels/worker/portable.h"
#include "kernels/worker/traits.h"

enum {
    /* Phases for which a tile may hold its worker, with its own, on a card of ENOUGH_TILES workers. More
       would leave most of them waiting. */
    SERIES_DEPTH = 3,
    SERIES_PHASE_TILES = 4 * ENOUGH_TILES, /* a phase of more gains next to nothing */
};

struct location {
    uint32_t phase, tile;
};

/*
 * How many of `phases` may form one, if each has at least `tiles`. `fit` is how many such tiles in a row take
 * no longer than the longest tile may.
 */
static inline uint32_t series_length(struct traits workers, uint32_t phases, uint32_t tiles, uint32_t fit)
{
    if (!workers.never_descheduled || tiles > SERIES_PHASE_TILES || fit < 2)
        return 1;
    uint32_t allowed = fit < SERIES_DEPTH ? fit : (uint32_t)SERIES_DEPTH;
    /* A card's workers reach so many phases past the one that runs. */
    uint32_t ahead = (ENOUGH_TILES + tiles - 1) / tiles;
    return ahead < allowed || phases < allowed ? phases : allowed;
}

#endif
