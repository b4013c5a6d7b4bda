/* The stages in single precision, on the CPU. */
#include <math.h>

#include "kernels/poisson/tile.h"
#include "kernels/worker/turn.h"

typedef float real;
#define TENSOR_MULTIPLY(...) false
#include "kernels/poisson/typed/stages.h"

void poisson_stage_f32(const struct stage *stage, void *work)
{
    stage_tile(stage, work);
}

void poisson_factors_f32(const struct stage *stage, void *work)
{
    factors_tile(stage, work);
}
