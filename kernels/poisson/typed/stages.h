/*
 * The operations of all stages, for both back ends. This folder is compiled once for each precision, and so
 * has no include guards. Whoever includes it has team.h, stage.h and math.h, and supplies the type `real`,
 * plane_multiply(), and TENSOR_MULTIPLY, which may do a dense product and says whether it did.
 */
#include "kernels/poisson/typed/pair.h"
#include "kernels/poisson/typed/round.h"

#include "kernels/poisson/typed/dense.h"
#include "kernels/poisson/typed/edges.h"
#include "kernels/poisson/typed/fft.h"
#include "kernels/poisson/typed/fold.h"
#include "kernels/poisson/typed/mean.h"
#include "kernels/poisson/typed/plane.h"
#include "kernels/poisson/typed/reduction.h"
#include "kernels/poisson/typed/transform.h"
#include "kernels/poisson/typed/tridiagonal.h"

TEAM void stage_tile(const struct stage *stage, void *work)
{
    switch (stage->operation) {
    case OP_COPY:
        copy_rows(&stage->rows, stage->tile);
        break;
    case OP_WALLS:
        add_walls(&stage->walls, stage->tile);
        break;
    case OP_FFT:
        if (stage->transform.work)
            transform_far(stage);
        else
            transform_near(stage, (struct pair *)work);
        break;
    case OP_DENSE:
        dense_tile(stage, (real *)work);
        break;
    case OP_PLANE:
        plane_tile(stage, (struct plane_arena *)work);
        break;
    case OP_NO_MEANS:
        no_means_tile(stage);
        break;
    case OP_TRIDIAGONAL:
        tridiagonal_tile(stage, (real *)work);
        break;
    case OP_SPREAD:
    case OP_GATHER:
    case OP_COLLECT:
        reduction_tile(stage);
        break;
    case OP_SUM:
        sum_tile(stage, stage->tile, (double *)work);
        break;
    case OP_CENTRE:
        centre_tile(stage, stage->tile, (double *)work);
        break;
    }
}
