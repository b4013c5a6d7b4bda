/* What the resident kernel and the code that launches it agree on. */
#ifndef KERNELS_RESIDENT_H
#define KERNELS_RESIDENT_H

#include "kernels/worker/board.h"

enum {
    BLOCK_THREADS = 1024, /* of 64 registers: a whole SM's, so that no two blocks share one */
    WARP_THREADS = 32,
    /* Shared memory for tiles: what every card has, and what is taken where there is more. More still would
       starve L1. */
    ARENA_BYTES = 62 * 1024,
    MOST_ARENA_BYTES = 127 * 1024,
    WORKER_BYTES = 2048, /* of shared memory, before the arena */
};

#define RESIDENT_KERNEL "lk_resident"

/* Blocks 0 to workers - 1 are the workers, and one more is the relay. */
struct launch {
    struct board *board;
    struct mailbox *mailbox;
    uint64_t generation; /* counts launches from 1 */
    uint32_t workers;
};

/* As in kernels/own/entries.cuh. */
#define OWN_ENTRIES "lk_own_entries"

/* Fat binaries: the kernel linked without any module, and as it is before linking. */
extern const char resident_image[], relocatable_image[], relocatable_image_end[];

#endif
