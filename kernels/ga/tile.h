/* Genetic algorithms on the CPU. */
#ifndef KERNELS_GA_TILE_H
#define KERNELS_GA_TILE_H

#include "kernels/ga/mating.h"

void ga_tile(const void *params, uint32_t phase, uint32_t tile);

void ga_breed_f32(const struct ga_layout *layout, const struct ga_brood *brood, void *arena);
void ga_breed_f64(const struct ga_layout *layout, const struct ga_brood *brood, void *arena);

#endif
