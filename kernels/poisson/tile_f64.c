/* The stages in double precision, on the CPU. */
#include <math.h>

#include "kernels/poisson/tile.h"
#include "kernels/worker/turn.h"

typedef double real;
#define TENSOR_MULTIPLY(...) false
#include "kernels/poisson/typed/stages.h"

void poisson_stage_f64(const struct stage *stage, void *work)
{
    stage_tile(stage, work);
}

void poisson_factors_f64(const struct stage *stage, void *work)
{
    factors_tile(stage, work);
}
