#ifndef KERNELS_VECTOR_JOIN_H
#define KERNELS_VECTOR_JOIN_H

#include "kernels/vector/step.h"
#include "kernels/worker/kind.h"

bool vector_join(void *before, const void *params, struct joint *joint);

#endif
