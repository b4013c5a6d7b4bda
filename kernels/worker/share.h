/* Which threads of a GPU worker run one of the loops of turn.h. The host decides that. */
#ifndef KERNELS_SHARE_H
#define KERNELS_SHARE_H

#include "kernels/worker/resident.h"

enum { ALL_WAIT, TURN_BARRIERS = 16 };

struct share {
    alignas(8) uint32_t items;
    uint8_t first_warp, warps, barrier;
    uint8_t tag; /* the kind's own */
};

/* At most `threads` from `first` on, and fewer if those get through the items as soon. */
static inline struct share share_of(uint32_t items, uint32_t first, uint32_t threads, uint32_t barrier)
{
    uint32_t needed = (items + WARP_THREADS - 1) / WARP_THREADS, most = threads / WARP_THREADS;
    uint32_t laps = (needed + most - 1) / most;
    struct share share = {items, (uint8_t)(first / WARP_THREADS), (uint8_t)((needed + laps - 1) / laps),
                          (uint8_t)barrier, 0};
    return share;
}

static inline uint32_t share_end(struct share share)
{
    return (share.first_warp + share.warps) * WARP_THREADS;
}

/* Among the threads from `lowest` on, and as far as can be on others than the loop before. */
static inline struct share share_after(struct share before, uint32_t items, uint32_t lowest, uint32_t barrier)
{
    struct share share = share_of(items, lowest, BLOCK_THREADS - lowest, barrier);
    uint32_t last = BLOCK_THREADS / WARP_THREADS - share.warps, next = share_end(before) / WARP_THREADS;
    if (next <= last || share.first_warp + last > 2U * before.first_warp + before.warps - share.warps)
        share.first_warp = (uint8_t)(next <= last ? next : last);
    return share;
}

#endif
