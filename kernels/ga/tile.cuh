#ifndef KERNELS_GA_TILE_CUH
#define KERNELS_GA_TILE_CUH

#include <assert.h>

#include "kernels/ga/maths.h"
#include "kernels/ga/step.h"
#include "kernels/worker/gang.h"

/* The kinds are compiled together, and these files use plain names. */
namespace genetic
{
#include "kernels/ga/mating.h"

namespace f32
{
using real = float;
#include "kernels/ga/typed/brood.h"
} // namespace f32

namespace f64
{
using real = double;
#include "kernels/ga/typed/brood.h"
} // namespace f64

PORTABLE void ga_breed_f32(const ga_layout *layout, const ga_brood *brood, void *arena)
{
    f32::breed_numbers(layout, brood, static_cast<f32::nursery *>(arena));
}

PORTABLE void ga_breed_f64(const ga_layout *layout, const ga_brood *brood, void *arena)
{
    f64::breed_numbers(layout, brood, static_cast<f64::nursery *>(arena));
}

#include "kernels/ga/phases.h"
} // namespace genetic

PORTABLE void ga_tile(const void *params, uint32_t phase, uint32_t tile, void *arena)
{
    genetic::ga_run_tile(anew(static_cast<const ga_params *>(params)), phase, tile, anew(arena));
}

#endif
