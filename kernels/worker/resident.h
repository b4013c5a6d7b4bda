/* What the resident kernel and the code that launches it agree on. */
#ifndef KERNELS_RESIDENT_H
#define KERNELS_RESIDENT_H

#include "kernels/worker/board.h"

enum {
    BLOCK_THREADS = 1024, /* of 64 registers: a whole SM's, so that no two blocks share one */
    /* Shared memory for tiles. More would starve L1, and would not fit in the 64 KiB of sm_75. */
    ARENA_BYTES = 62 * 1024,
    SHARED_BYTES = ARENA_BYTES + 1024, /* with the worker's own state */
};

#define RESIDENT_KERNEL "lk_resident"

/* Blocks 0 to workers - 1 are the workers, and one more is the relay. */
struct launch {
    struct board *board;
    struct mailbox *mailbox;
    uint64_t generation; /* counts launches from 1 */
    uint32_t workers;
};

/* The linked kernel, as a fat binary. */
extern const char resident_image[];

#endif
