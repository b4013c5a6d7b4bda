/* SpMV on the CPU. */
#include "kernels/spmv/tile.h"

#include <complex.h>

#include "kernels/matrix/view.h"
#include "kernels/worker/lanes.h"

typedef void (*spmv_stages[SPMV_STAGES])(const struct spmv_params *spmv, uint32_t tile);

#define SCALAR float
#define PRECISION LK_F32
#define TYPED(name) name##_f32
#include "kernels/spmv/typed_tile.h"

#define SCALAR double
#define PRECISION LK_F64
#define TYPED(name) name##_f64
#include "kernels/spmv/typed_tile.h"

#define SCALAR float complex
#define PRECISION LK_C64
#define TYPED(name) name##_c64
#include "kernels/spmv/typed_tile.h"

#define SCALAR double complex
#define PRECISION LK_C128
#define TYPED(name) name##_c128
#include "kernels/spmv/typed_tile.h"

void spmv_tile(const void *params, uint32_t phase, uint32_t tile)
{
    static const spmv_stages *const stages[] = {
        [LK_F32] = &stages_f32, [LK_F64] = &stages_f64, [LK_C64] = &stages_c64, [LK_C128] = &stages_c128};
    const struct spmv_params *spmv = params;
    (*stages[spmv->a.precision])[spmv_stage(spmv, phase)](spmv, tile);
}
