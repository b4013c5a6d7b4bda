/* poisson: runs a program of stages (see stage.h). A phase's id is the index of its first stage. */
#ifndef KERNELS_POISSON_STEP_H
#define KERNELS_POISSON_STEP_H

#include "kernels/worker/series.h"
#include "kernels/worker/step.h"

enum { POISSON_QUICK_PHASES = 16 };

struct poisson_params {
    const void *stages;
    const void *modes;  /* to keep in the arena for a solve in planes, or NULL */
    const double *mean; /* NULL unless the problem is singular */
    uint64_t *times;    /* or NULL */
    /* The phase after each. The first few are here too, which saves a trip. */
    const struct phase *following;
    struct phase quick[POISSON_QUICK_PHASES];
    uint32_t series_first; /* the tiles of phase 0, if it begins a series; else 0 */
    uint32_t modes_bytes;
    bool is_short; /* the arena has room for the whole program */
    uint8_t inner_phases;
};

PORTABLE struct phase poisson_next(const void *params, uint32_t finished, uint64_t *results)
{
    const struct poisson_params *poisson = (const struct poisson_params *)params;
    struct phase phase =
        finished < POISSON_QUICK_PHASES ? poisson->quick[finished] : poisson->following[finished];
    double mean = !phase.tiles && poisson->mean ? *poisson->mean : 0;
    memcpy(&results[0], &mean, sizeof mean);
    return phase;
}

PORTABLE struct location poisson_locate(const struct poisson_params *poisson, struct location at)
{
    NO_UNROLL
    for (uint32_t tiles = at.phase ? UINT32_MAX : poisson->series_first; at.tile >= tiles;) {
        struct phase next = poisson->quick[at.phase];
        at.phase = next.id;
        at.tile -= tiles;
        tiles = next.tiles;
    }
    return at;
}

#endif
