/*
 * A part of a team (see team.h) that works in step: a warp on the GPU, and again the one thread on the CPU.
 * Its lanes gather into variables of their own in an EACH_LANE loop, and a gang_ function then joins those.
 */
#ifndef KERNELS_GANG_H
#define KERNELS_GANG_H

#include "kernels/worker/team.h"

enum { GANG_LANES = WARP_THREADS, GANGS = BLOCK_THREADS / WARP_THREADS };

#ifdef __CUDACC__

#define EACH_GANG(i, count) \
    NO_UNROLL for (uint32_t i = team_member() / GANG_LANES; team_goes_on(i, count); (i) += GANGS)
#define LANE_LOOP(i, count) for (uint32_t i = lane_index(); (i) < (count); (i) += GANG_LANES)
#define EACH_LANE(i, count) NO_UNROLL LANE_LOOP(i, count)

/* For a loop that may be long: it keeps several items' loads in flight, at the price of much code. */
#define EACH_LANE_AHEAD(i, count) \
    UNROLL_4                      \
    LANE_LOOP(i, count)

/* One item for each lane, without a loop. `first` is gang_lane(), which is slow enough to keep at hand. */
#define EVERY_LANE(lane, first) if (uint32_t lane = (first); true)
#define gang_lane() lane_index()

PORTABLE bool gang_leads()
{
    return lane_index() == 0;
}

PORTABLE void gang_sync()
{
    __syncwarp();
}

template <typename T> PORTABLE T gang_sum(T value)
{
    return lanes_sum(value, GANG_LANES);
}

#if __CUDA_ARCH__ >= 800
PORTABLE uint32_t gang_sum(uint32_t value)
{
    return __reduce_add_sync(WHOLE_WARP, value);
}
#endif

PORTABLE uint32_t gang_least(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(WHOLE_WARP, value);
#else
    for (unsigned distance = GANG_LANES / 2; distance; distance /= 2)
        value = min(value, __shfl_xor_sync(WHOLE_WARP, value, distance));
    return value;
#endif
}

/* Numbers the items that are kept, in order, from *count on. All lanes must make as many calls. */
PORTABLE uint32_t gang_number(uint32_t *count, bool is_kept)
{
    uint32_t kept = __ballot_sync(WHOLE_WARP, is_kept), before = *count;
    *count += __popc(kept);
    return before + __popc(kept & ((1U << lane_index()) - 1));
}

/* In a word of the arena that others may be setting bits in. */
PORTABLE void set_bits(uint32_t *word, uint32_t bits)
{
    atomicOr(word, bits);
}

PORTABLE uint32_t lowest_bit(uint32_t word)
{
    return __ffs(word) - 1;
}

#else

#define EACH_GANG(i, count) EACH (i, 0, count)
#define EACH_LANE(i, count) EACH (i, 0, count)
#define EACH_LANE_AHEAD(i, count) EACH (i, 0, count)
#define EVERY_LANE(lane, first) EACH (lane, first, GANG_LANES)
#define gang_lane() 0U
#define gang_leads() true
#define gang_sync() ((void)0)
#define gang_sum(value) (value)
#define gang_least(value) (value)
#define set_bits(word, bits) (*(word) |= (bits))
#define lowest_bit(word) ((uint32_t)__builtin_ctz(word))

TEAM uint32_t gang_number(uint32_t *count, bool is_kept)
{
    *count += is_kept;
    return *count - is_kept;
}

#endif

TEAM uint64_t gang_least_long(uint64_t value)
{
    uint32_t high = (uint32_t)(value >> 32), least = gang_least(high);
    return (uint64_t)least << 32 | gang_least(high == least ? (uint32_t)value : UINT32_MAX);
}

TEAM uint64_t gang_most_long(uint64_t value)
{
    return ~gang_least_long(~value);
}

/* Something to choose among: the lower key wins, and of equals the lower index. */
struct entrant {
    uint64_t key;
    uint32_t index;
};

TEAM struct entrant entrant_of(uint64_t key, uint32_t index)
{
    struct entrant entrant = {key, index};
    return entrant;
}

/* It loses to any other. */
TEAM struct entrant no_entrant(void)
{
    return entrant_of(UINT64_MAX, UINT32_MAX);
}

TEAM bool beats(struct entrant a, struct entrant b)
{
    return a.key < b.key || (a.key == b.key && a.index < b.index);
}

TEAM struct entrant winner_of(struct entrant a, struct entrant b)
{
    return beats(b, a) ? b : a;
}

TEAM struct entrant gang_winner(struct entrant mine)
{
    uint64_t key = gang_least_long(mine.key);
    return entrant_of(key, gang_least(mine.key == key ? mine.index : UINT32_MAX));
}

#endif
