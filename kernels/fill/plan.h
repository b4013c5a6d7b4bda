/* For object types that fill their memory with a job. */
#ifndef KERNELS_FILL_PLAN_H
#define KERNELS_FILL_PLAN_H

#include "kernels/worker/kind.h"

enum { FILL_Y, FILL_VALUE };

extern const struct kind fill_kind;

#endif
