#ifndef KERNELS_NBODY_TILE_CUH
#define KERNELS_NBODY_TILE_CUH

#include "kernels/nbody/step.h"
#include "kernels/worker/team.h"
#include "protocol/lk_codes.h"

/* The kinds are compiled together, and these files use plain names. */
namespace bodies
{
/* Within two ulps. The library's would spend as long again on denormal numbers. */
PORTABLE float reciprocal_root(float value)
{
    float root;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(value));
    return root;
}

/* The guess has 20 bits, and one step of third order makes that 60. */
PORTABLE double reciprocal_root(double value)
{
    double guess;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
    double error = fma(-value * guess, guess, 1.0);
    return fma(guess * error, fma(error, 0.375, 0.5), guess);
}

namespace f32
{
using real = float;
#include "kernels/nbody/typed/phases.h"
} // namespace f32

namespace f64
{
using real = double;
#include "kernels/nbody/typed/phases.h" // NOLINT(readability-duplicate-include)
} // namespace f64
} // namespace bodies

PORTABLE void nbody_tile(const void *params, uint32_t phase, uint32_t tile, void *arena)
{
    auto *nbody = static_cast<const nbody_params *>(params);
    if (nbody->single)
        bodies::f32::run_tile(nbody, phase, tile, arena);
    else
        bodies::f64::run_tile(nbody, phase, tile, arena);
}

#endif
