/* poisson: runs a program of stages, which stage.h describes. */
#ifndef KERNELS_POISSON_STEP_H
#define KERNELS_POISSON_STEP_H

#include "kernels/poisson/stage.h"
#include "kernels/worker/step.h"

enum { TIME_PURPOSES, TIME_TILES, TIME_BEGAN, TIME_WORDS };

struct poisson_params {
    const struct stage *stages;
    const double *mean; /* NULL unless the problem is singular */
    uint64_t *times;    /* or NULL */
    bool single;
    uint8_t inner_phases;
};

/* For one thread of a phase's first tile. */
PORTABLE void poisson_note_time(const struct poisson_params *poisson, const struct stage *stage)
{
    uint64_t *entry = poisson->times + (uint64_t)stage->number * TIME_WORDS;
    entry[TIME_PURPOSES] = stage->purposes;
    entry[TIME_TILES] = stage->tiles;
    entry[TIME_BEGAN] = worker_clock_ns();
}

PORTABLE struct phase poisson_next(const void *params, uint32_t finished, uint64_t *results)
{
    const struct poisson_params *poisson = (const struct poisson_params *)params;
    const struct stage *stage = &poisson->stages[finished];
    struct phase phase = phase_of(finished + stage->span, stage->next_tiles);
    double mean = !phase.tiles && poisson->mean ? *poisson->mean : 0;
    memcpy(&results[0], &mean, sizeof mean);
    return phase;
}

#endif
