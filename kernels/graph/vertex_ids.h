/* vertex_ids: what people call a graph's vertices. To workers it is a copy. */
#ifndef KERNELS_VERTEX_IDS_H
#define KERNELS_VERTEX_IDS_H

#include "kernels/copy/step.h"

#define vertex_ids_next copy_next
#define vertex_ids_tile copy_tile

#endif
