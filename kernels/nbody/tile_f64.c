#include <tgmath.h>

#include "kernels/nbody/tile.h"
#include "kernels/worker/team.h"
#include "protocol/lk_codes.h"

typedef double real;
#include "kernels/nbody/typed/phases.h"

void nbody_tile_f64(const struct nbody_params *nbody, uint32_t phase, uint32_t tile)
{
    run_tile(nbody, phase, tile, NULL);
}
