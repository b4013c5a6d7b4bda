/* Links a plan's steps: plainly where one follows another, and else by a script. */
#ifndef DAEMON_CHAIN_H
#define DAEMON_CHAIN_H

#include "daemon/chain/recipe.h"
#include "kernels/worker/script.h"

/* With two empty ones: to begin with, and for the script's breaks. */
enum { MOST_CHAIN_STEPS = MAX_STEPS + 2 };

/* What a plan's jobs give. `declaration` points into the rest. */
struct outcome {
    struct declaration declaration;
    struct field fields[LK_MAX_RESULTS];
    char name[LK_MAX_NAME + 1], names[LK_MAX_RESULTS][LK_MAX_NAME + 1];
};

struct chain {
    /* Fill these first, with the steps in the recipes' order. */
    size_t count;
    uint32_t tiles[MOST_CHAIN_STEPS]; /* in phase 0 */
    struct berth {
        uint16_t step;
        struct joint joint;
    } berths[MAX_STEPS]; /* of each recipe that is a kind */

    size_t first; /* the step that a job begins with */
    size_t bytes; /* of the steps, and of the script after them */
    struct step steps[MOST_CHAIN_STEPS + MAX_CELLS * sizeof(union cell) / STEP_BYTES];
};

/* Whether the recipes let the kind at `index` join the step before, should the kinds agree. */
bool chain_may_join(const struct recipe *recipes, size_t index, const struct chain *chain);

/* For steps that only follow each other. */
void chain_link(struct chain *chain);

/* For any. It declares the results. */
lk_status chain_write(struct chain *chain, const struct recipe *recipes, size_t count,
                      struct outcome *outcome, struct cause *cause);

#endif
