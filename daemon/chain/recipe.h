/* A step of a plan with its arguments decoded, or one of the statements that make a chain of steps. */
#ifndef DAEMON_RECIPE_H
#define DAEMON_RECIPE_H

#include "kernels/worker/kind.h"
#include "protocol/bounds.h"

enum recipe_form {
    RECIPE_KIND,
    RECIPE_SET,
    RECIPE_LOOP,
    RECIPE_UNTIL,
    RECIPE_END,
    RECIPE_STOP,
    RECIPE_RESULTS
};

/* A client's text, without a zero at its end. `at` is NULL for none. */
struct text {
    const char *at;
    size_t length;
};

struct recipe {
    const struct kind *kind;
    union value arguments[MAX_ARGUMENTS];
    uint8_t input[MAX_ARGUMENTS];        /* for an argument that is one of the job's inputs, its index + 1 */
    struct text formulas[MAX_ARGUMENTS]; /* for one that is worked out from scalars */
    struct text into[LK_MAX_RESULTS];    /* the scalars that take its results */
    struct range range;
    uint32_t repeat; /* of a kind, where 0 means 1; of a loop, where 0 means without end */

    enum recipe_form form;
    struct text text; /* assignments, a condition, or the names of results */
    lk_status status; /* of a stop */
};

/* Puts the step's number and kind in front of the cause. */
lk_status blame_step(const struct recipe *recipes, size_t index, size_t count, struct cause *cause);

#endif
