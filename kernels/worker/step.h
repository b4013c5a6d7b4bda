/* A step of a plan, as workers read it. A plan's steps lie one after another in device memory, before its
 * script. */
#ifndef KERNELS_STEP_H
#define KERNELS_STEP_H

#include "kernels/worker/portable.h"

enum {
    STEP_BYTES = 256, /* also the alignment, which lets an address fit in a line's word */
    STEP_PARAMS = 224,
    STEP_BINDINGS = 6,
    MAX_TILES = (1 << 24) - 4096, /* in a phase: the claim's field, less room for claims that come too late */
};

/* What the sequencer needs of a step, in one load. */
struct step_head {
    alignas(16) uint16_t kind;
    /* Steps from here to what is needed after this one: the script if it has `code`, else a next step of one
     * tile. 0 for neither. */
    uint16_t ahead;
    uint16_t code; /* the script's cell at which the job goes on. With 0 it goes on to the next step */
    uint8_t reach;
    uint8_t binding_count;
    uint8_t inner_phases; /* those with lower ids write no host memory */
    bool has_results : 1, next_only_reads : 1, has_series : 1;
    bool is_live : 1;    /* the script rewrites its params, or its `code` */
    uint32_t next_tiles; /* in the next step's phase 0; none if the job ends here */
};

struct step {
    struct step_head head;
    struct {
        uint8_t input, offset; /* one of the job's inputs goes to this offset in `params` */
    } bindings[STEP_BINDINGS];
    alignas(16) unsigned char params[STEP_PARAMS];
};

PORTABLE struct step *step_at(uint64_t word)
{
    return (struct step *)(uintptr_t)(word * STEP_BYTES);
}

/* What a kind's `next` answers: the phase that follows. With no tiles, the step is done. */
struct phase {
    uint32_t id, tiles;
};

/* A phase whose id has this bit writes no host memory either: for a kind with more than `inner_phases`
 * counts. */
#define PHASE_INNER (UINT32_C(1) << 31)

PORTABLE struct phase phase_of(uint32_t id, uint32_t tiles)
{
    struct phase phase = {id, tiles};
    return phase;
}

/* The `next` of a kind that has one phase and no results. */
PORTABLE struct phase only_phase(const void *params, uint32_t finished, uint64_t *results)
{
    (void)params, (void)finished, (void)results;
    return phase_of(0, 0);
}

#endif
