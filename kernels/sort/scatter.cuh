/*
 * A GPU tile puts its stretch in order within the arena, so that keys of one digit leave side by side. Only
 * their indices move there. Each warp has a run of neighbouring keys, which keeps the order stable.
 */
#ifndef KERNELS_SORT_SCATTER_CUH
#define KERNELS_SORT_SCATTER_CUH

#include "kernels/sort/counts.cuh"
#include "kernels/worker/gang.h"

/* Where a tile's arrays lie in its arena. */
struct sort_stretch {
    uint32_t first, count, size;
    sort_arena *arena;
    char *keys, *values;
    uint16_t *order;
};

PORTABLE sort_stretch sort_stretch_of(const sort_params *sort, uint32_t stretch, sort_arena *arena)
{
    uint32_t size = sort->stretch.value;
    char *keys = reinterpret_cast<char *>(arena + 1), *values = keys + size * sort->key_bytes;
    return {stretch * size,
            min(sort->length - stretch * size, size),
            size,
            arena,
            keys,
            values,
            reinterpret_cast<uint16_t *>(values + size * sort->value_bytes)};
}

/* A warp fetches its own keys, and need wait for no other. */
PORTABLE void sort_fetch(const sort_params *sort, const sort_side *from, const sort_stretch &at)
{
    uint32_t run = at.size / BLOCK_WARPS * sort->key_bytes, begin = warp_index() * run;
    uint32_t end = min(begin + run, at.count * sort->key_bytes);
    const char *keys = global_at<const char>(from->keys, uint64_t{at.first} * sort->key_bytes);
    NO_UNROLL
    for (uint32_t i = begin + lane_index() * 16; i < end; i += WARP_THREADS * 16)
        __pipeline_memcpy_async(at.keys + i, keys + i, 16);
    __pipeline_commit();
}

/* A last stretch is filled up with keys that stay last. */
template <typename Digit> PORTABLE void sort_count_run(Digit digit, const sort_stretch &at)
{
    auto *keys = reinterpret_cast<typename Digit::key *>(at.keys);
    uint32_t *counts = at.arena->warps[warp_index()], lane = lane_index();
    uint32_t run = at.size / BLOCK_WARPS, first = warp_index() * run + lane;
    UNROLL
    for (unsigned i = 0; i < SORT_DIGITS / 4 / WARP_THREADS; i++)
        reinterpret_cast<uint4 *>(counts)[i * WARP_THREADS + lane] = {};
    __pipeline_wait_prior(0);
    __syncwarp();
    NO_UNROLL
    for (uint32_t i = first + run - WARP_THREADS; int32_t(i) >= int32_t(max(first, at.count));
         i -= WARP_THREADS)
        keys[i] = digit.last();
    UNROLL_4
    for (uint32_t i = 0; i < run / WARP_THREADS; i++)
        atomicAdd(&counts[digit.of(keys[first + i * WARP_THREADS])], 1);
}

/*
 * The first threads take a digit each. They turn the warps' counts into places in the stretch's order, and
 * find the digit's way from there to the target. True if its count has changed.
 */
PORTABLE bool sort_find_places(const sort_stretch &at, sort_tally all, bool is_counted, uint32_t digit)
{
    sort_arena *arena = at.arena;
    uint32_t earlier[BLOCK_WARPS], found = 0;
    UNROLL
    for (unsigned warp = 0; warp < BLOCK_WARPS; warp++) {
        earlier[warp] = found;
        found += arena->warps[warp][digit];
    }
    found -= digit == SORT_DIGITS - 1 ? at.size - at.count : 0;
    if (!is_counted)
        all.counted = all.everywhere = found;

    /* A stretch has fewer than 2^16 keys, so both of its counts go in one word. */
    uint32_t both = found << 16 | all.counted, lane = digit % WARP_THREADS, warp = digit / WARP_THREADS;
    uint2 through = {lanes_scan(both), lanes_scan(all.everywhere)};
    if (lane == WARP_THREADS - 1)
        arena->sums[warp] = {through.x, through.y};
    first_threads_sync(SORT_DIGITS);
    uint2 lower = lane < warp ? uint2{arena->sums[lane].here, arena->sums[lane].everywhere} : uint2{};
    uint32_t here = through.x - both + gang_sum(lower.x), first = here & 0xffff;
    arena->firsts[digit] = first;
    arena->offsets[digit] = through.y - all.everywhere + gang_sum(lower.y) + all.before - first;
    UNROLL
    for (unsigned other = 0; other < BLOCK_WARPS; other++)
        arena->warps[other][digit] = (here >> 16) + earlier[other];
    return found != all.counted;
}

/*
 * The lanes whose digit is this one's. The instruction for that takes a turn for each different digit. The
 * unit for logic sets the pace here, so the multiplier does the inverting, by a -1 that the compiler cannot
 * see.
 */
PORTABLE uint32_t sort_peers(uint32_t digit, uint32_t minus_one)
{
    uint32_t agree[SORT_DIGIT_BITS];
    UNROLL
    for (unsigned bit = 0; bit < SORT_DIGIT_BITS; bit++)
        asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, 0xffffffff;"
                     "@!set mad.lo.u32 %0, %0, %2, %2; }"
                     : "=&r"(agree[bit])
                     : "r"(digit & 1U << bit), "r"(minus_one));
    UNROLL
    for (unsigned bit = 2; bit < SORT_DIGIT_BITS; bit += 2)
        asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(agree[0]) : "r"(agree[bit]), "r"(agree[bit + 1]));
    return agree[0] & agree[1];
}

template <typename Digit> PORTABLE void sort_order_run(Digit digit, const sort_stretch &at)
{
    auto *keys = reinterpret_cast<const typename Digit::key *>(at.keys);
    uint32_t *places = at.arena->warps[warp_index()], lower = (1U << lane_index()) - 1;
    uint32_t run = at.size / BLOCK_WARPS, first = warp_index() * run + lane_index();
    uint32_t minus_one = __ballot_sync(WHOLE_WARP, run != 0);
    NO_UNROLL
    for (uint32_t i = first; i < first + run; i += WARP_THREADS) {
        uint32_t mine = digit.of(keys[i]), next = places[mine], peers = sort_peers(mine, minus_one);
        uint32_t place = next + __popc(peers & lower);
        at.order[place] = uint16_t(i);
        __syncwarp();
        if (!(peers & ~lower << 1))
            places[mine] = place + 1;
        __syncwarp();
    }
}

/* The digit that was counted for that place in the stretch's order. */
PORTABLE uint32_t sort_digit_at(const uint32_t *firsts, uint32_t place)
{
    uint32_t digit = 0;
    NO_UNROLL
    for (uint32_t leap = SORT_DIGITS / 2; leap; leap /= 2)
        digit += firsts[digit + leap] <= place ? leap : 0;
    return digit;
}

template <typename T> PORTABLE void sort_move(char *to, uint32_t place, const char *from, uint32_t index)
{
    global<T>(to)[place] = reinterpret_cast<const T *>(from)[index];
}

PORTABLE void sort_put_value(const sort_stretch &at, uint32_t index, char *to, uint32_t place, uint32_t bytes,
                             bool is_given)
{
    if (!is_given && bytes == 4)
        global<uint32_t>(to)[place] = at.first + index;
    else if (!is_given)
        global<uint64_t>(to)[place] = at.first + index;
    else if (bytes == 4)
        sort_move<uint32_t>(to, place, at.values, index);
    else if (bytes == 8)
        sort_move<uint2>(to, place, at.values, index);
    else if (bytes == 16)
        sort_move<uint4>(to, place, at.values, index);
    else
        sort_move<uint8_t>(to, place, at.values, index);
}

template <typename Digit>
PORTABLE void sort_put(const sort_params *sort, uint32_t pass, const sort_stretch &at, bool has_changed)
{
    using key = typename Digit::key;
    Digit digit(sort, pass);
    sort_side to = *sort_target(sort, pass);
    auto *keys = reinterpret_cast<const key *>(at.keys);
    uint32_t value_bytes = sort->value_bytes;
    bool counts_ahead = sort->way == SORT_FEW && pass + 1 < sizeof(key);
    if (!has_changed && !value_bytes && !counts_ahead) {
        UNROLL_4
        for (uint32_t i = thread_index(); i < at.count; i += BLOCK_THREADS) {
            key mine = keys[at.order[i]];
            global<key>(to.keys)[at.arena->offsets[digit.of(mine)] + i] = mine;
        }
        return;
    }
    bool is_given = sort_source(sort, pass)->values;
    divisor stretch = sort->stretch;
    NO_UNROLL
    for (uint32_t i = thread_index(); i < at.count; i += BLOCK_THREADS) {
        uint32_t index = at.order[i];
        key mine = keys[index];
        uint32_t place =
            at.arena->offsets[has_changed ? sort_digit_at(at.arena->firsts, i) : digit.of(mine)] + i;
        global<key>(to.keys)[place] = mine;
        if (uint32_t next = digit.of(mine, 1); counts_ahead)
            atomicAdd(&at.arena->warps[divide(place, &stretch).quotient][next / 2], 1U << next % 2 * 16);
        if (value_bytes)
            sort_put_value(at, index, to.values, place, value_bytes, is_given);
    }
    if (counts_ahead) {
        __syncthreads();
        sort_hand_on(sort, pass, at.arena);
    }
}

template <typename Digit>
PORTABLE void sort_scatter(const sort_params *sort, uint32_t pass, uint32_t stretch, sort_arena *arena)
{
    sort_stretch at = sort_stretch_of(sort, stretch, arena);
    sort_fetch(sort, sort_source(sort, pass), at);
    uint32_t digit = thread_index();
    sort_tally tally = {};
    if (digit < SORT_DIGITS && sort->way == SORT_MANY)
        tally = sort_read_tree(sort, stretch, digit);
    else if (digit < SORT_DIGITS && sort->way == SORT_FEW)
        tally = sort_read_table(sort, pass, stretch, digit);
    sort_count_run(Digit(sort, pass), at);
    __syncthreads();
    if (digit >= SORT_DIGITS)
        other_threads_pass(SORT_DIGITS);
    bool has_changed =
        __syncthreads_or(digit < SORT_DIGITS && sort_find_places(at, tally, sort->way != SORT_ONE, digit));
    /* They arrive while the keys are put in order. */
    if (const char *values = sort_source(sort, pass)->values)
        block_fetch(at.values, values + uint64_t{at.first} * sort->value_bytes, at.count * sort->value_bytes);
    __pipeline_commit();
    sort_order_run(Digit(sort, pass), at);
    reinterpret_cast<uint4 *>(arena->warps[warp_index()])[lane_index()] = {};
    __pipeline_wait_prior(0);
    __syncthreads();
    sort_put<Digit>(sort, pass, at, has_changed);
}

#endif
