#ifndef KERNELS_SORT_CUT_H
#define KERNELS_SORT_CUT_H

#include <stddef.h>

#include "kernels/sort/step.h"
#include "kernels/worker/traits.h"

/* Picks the way and the stretches, from the length and the sizes. Returns the bytes that `counts` needs. */
size_t sort_cut(struct sort_params *sort, struct traits workers, bool is_remote);

#endif
