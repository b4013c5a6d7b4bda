/* What a plan may want to know of the workers that will run it. */
#ifndef KERNELS_TRAITS_H
#define KERNELS_TRAITS_H

#include <stdbool.h>
#include <stdint.h>

/* For a card to have a worker for each. Plans go by this, and never by the real number of workers. */
enum { ENOUGH_TILES = 128 };

struct traits {
    bool on_gpu;
    bool fast_doubles;      /* it has FP64 tensor cores that deserve the name */
    bool never_descheduled; /* no worker stops while others run, so they can afford to wait for its tile */
    uint32_t arena_bytes;   /* from ARENA_BYTES to MOST_ARENA_BYTES */
};

#endif
