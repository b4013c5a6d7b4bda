/* For kinds whose steps are copies. */
#ifndef KERNELS_COPY_PLAN_H
#define KERNELS_COPY_PLAN_H

#include "kernels/buffer/buffer.h"
#include "kernels/copy/step.h"

/* Fills the params for two buffers of one size, and counts the tiles. */
uint64_t copy_lay_out(const struct buffer *x, const struct buffer *y, struct copy_params *copy);

void copy_tile(const void *params, uint32_t phase, uint32_t tile);

#endif
