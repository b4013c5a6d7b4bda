/* copy: y becomes x. */
#ifndef KERNELS_COPY_STEP_H
#define KERNELS_COPY_STEP_H

#include "kernels/worker/step.h"

struct copy_params {
    const char *x;
    char *y;
    uint64_t bytes;
    uint32_t tile_bytes;
};

#define copy_next only_phase

#endif
