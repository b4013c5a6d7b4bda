/* noop: one empty tile, which takes the whole way of any other. */
#ifndef KERNELS_NOOP_STEP_H
#define KERNELS_NOOP_STEP_H

#include "kernels/worker/step.h"

#define noop_next only_phase

#endif
