/*
 * Cuts a pattern into chunks, and picks the form of each. Only the pattern, the format and the precision
 * decide, so a product's sums are the same on any number of SMs.
 */
#ifndef KERNELS_MATRIX_CUT_H
#define KERNELS_MATRIX_CUT_H

#include "kernels/matrix/arrange.h"
#include "kernels/matrix/pack.h"

struct cut {
    struct portion *portions; /* at least one; their chunks lack their places and windows */
    uint32_t count;
};

/* `scratch` is for trying arrangements out. The portions are borrowed. */
lk_status cut_pattern(struct maker *maker, const struct pattern *pattern, enum format format,
                      lk_element precision, bool is_ranked, struct arrangement *scratch, struct cut *cut);

#endif
