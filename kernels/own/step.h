/* own: the kind that every kernel of a module runs as. One that sums goes on as a tree of sums. */
#ifndef KERNELS_OWN_STEP_H
#define KERNELS_OWN_STEP_H

#include "kernels/own/lk_module.h"
#include "kernels/sums/step.h"

/* A tile that takes longer keeps urgent jobs waiting for far longer than the built-in kinds do. */
enum { LONG_TILE_NS = 100000 };

/* How long a kernel's tiles have run. */
struct own_watch {
    uint64_t tiles, total_ns, long_tiles, longest_ns;
};

struct own_params {
    struct lk_call call;
    uint64_t entry; /* the back end's name for the kernel's code */
    struct own_watch *watch;
    struct sum *sums;
    uint32_t tiles;
    uint32_t threads; /* of a block, that have work. None if the range has no point */
};

PORTABLE struct phase own_next(const void *params, uint32_t finished, uint64_t *results)
{
    const struct own_params *own = (const struct own_params *)params;
    return sums_next(own->sums, own->tiles, finished, results);
}

PORTABLE void own_count_tile(struct own_watch *watch, uint64_t took_ns)
{
    word_tally(&watch->tiles, 1);
    word_tally(&watch->total_ns, took_ns);
    if (took_ns > LONG_TILE_NS) {
        word_tally(&watch->long_tiles, 1);
        word_max(&watch->longest_ns, took_ns);
    }
}

#endif
