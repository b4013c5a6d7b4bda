#ifndef KERNELS_POISSON_PLACE_H
#define KERNELS_POISSON_PLACE_H

#include "kernels/poisson/program.h"
#include "kernels/poisson/step.h"

/* Fills the params but for `times`, and counts the first phase's tiles. False if it has set the maker's
 * cause. */
bool program_place(struct maker *maker, const struct solver *solver, const struct operands *operands,
                   struct poisson_params *poisson, uint64_t *tiles);

#endif
