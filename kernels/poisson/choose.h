/* What a solver's options leave open. */
#ifndef KERNELS_POISSON_CHOOSE_H
#define KERNELS_POISSON_CHOOSE_H

#include "kernels/poisson/solver.h"

enum { LEAST_TILE = 256, MOST_TILE = 32768 };

/* Sets the solved axis, each axis's way, and `in_planes`. Returns what to ask for, to get the same again. */
enum transform_way choose_ways(struct solver *solver, enum transform_way wanted);

/* After that, the tile. `wanted` may be 0. Returns likewise. */
uint32_t choose_tile(struct solver *solver, uint32_t wanted);

/* How many tiles of so many points take as long as a default tile may. */
uint32_t tiles_that_fit(const struct solver *solver, uint32_t points);

#endif
