/* The counts on the GPU: making them, scanning them, and reading what they say of one stretch. */
#ifndef KERNELS_SORT_COUNTS_CUH
#define KERNELS_SORT_COUNTS_CUH

#include "kernels/sort/arena.h"
#include "kernels/worker/block.cuh"

/* What picks one pass's digit out of a key. */
template <typename Bits, bool IS_FLOAT> struct sort_digit {
    using key = Bits;
    Bits flip;
    uint32_t pass;

    __device__ sort_digit(const sort_params *sort, uint32_t pass) : flip(Bits(sort->flip)), pass(pass)
    {
    }

    __device__ uint32_t of(Bits bits, uint32_t passes_on = 0) const
    {
        Bits rank =
            sizeof(Bits) == 4 ? sort_rank_32(bits, flip, IS_FLOAT) : sort_rank_64(bits, flip, IS_FLOAT);
        uint32_t byte = pass + passes_on;
        return sizeof(Bits) == 4 ? __byte_perm(rank, 0, 0x4440 + byte)
                                 : uint8_t(rank >> byte * SORT_DIGIT_BITS);
    }

    /* A key whose every digit is the highest. */
    __device__ Bits last() const
    {
        return IS_FLOAT ? ~Bits{0} : ~flip;
    }
};

/* A stretch's row for that pass, in the way SORT_FEW. */
PORTABLE uint16_t *sort_short_row(const sort_params *sort, uint32_t pass, uint32_t stretch)
{
    return global<uint16_t>(sort->counts) + (pass % SORT_TABLES * sort->stretches + stretch) * SORT_DIGITS;
}

template <typename Digit>
PORTABLE void sort_count_stretch(const sort_params *sort, uint32_t pass, uint32_t stretch, uint32_t *counts)
{
    using key = typename Digit::key;
    constexpr unsigned LENGTH = 16 / sizeof(key);
    struct alignas(16) piece {
        key at[LENGTH];
    } pieces[SORT_PIECES];
    Digit digit(sort, pass);
    uint32_t size = sort->stretch.value, count = tile_share(sort->length, size, stretch),
             thread = thread_index();
    auto *keys = global_at<const key>(sort_source(sort, pass)->keys, stretch * size);
    uint32_t whole = count / LENGTH;
    UNROLL
    for (unsigned i = 0; i < SORT_PIECES; i++)
        pieces[i] = i * BLOCK_THREADS + thread < whole
                        ? reinterpret_cast<const piece *>(keys)[i * BLOCK_THREADS + thread]
                        : piece{};
    UNROLL
    for (unsigned i = 0; i < SORT_PIECES && i * BLOCK_THREADS + thread < whole; i++) {
        UNROLL
        for (unsigned k = 0; k < LENGTH; k++)
            atomicAdd(&counts[digit.of(pieces[i].at[k])], 1);
    }
    if (thread < count % LENGTH)
        atomicAdd(&counts[digit.of(keys[whole * LENGTH + thread])], 1);
}

template <typename Digit>
PORTABLE void sort_count(const sort_params *sort, uint32_t pass, uint32_t tile, uint32_t *counts)
{
    static_assert(SORT_MOST_TOGETHER * SORT_DIGITS <= BLOCK_THREADS, "each count has a thread");
    uint32_t first = tile * sort->counted_together;
    uint32_t stretches = tile_share(sort->stretches, sort->counted_together, tile);
    counts[thread_index()] = 0;
    __syncthreads();
    NO_UNROLL
    for (uint32_t i = 0; i < stretches; i++)
        sort_count_stretch<Digit>(sort, pass, first + i, counts + i * SORT_DIGITS);
    __syncthreads();
    uint32_t thread = thread_index();
    if (thread >= stretches * SORT_DIGITS)
        return;
    if (sort->way == SORT_MANY) {
        global<uint32_t>(sort_row(sort, 0, first))[thread] = counts[thread];
    } else {
        sort_short_row(sort, 0, first)[thread] = uint16_t(counts[thread]);
        sort_short_row(sort, 1, first)[thread] = 0;
    }
}

PORTABLE uint4 sort_add(uint4 a, uint4 b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

/* A thread has four digits of a band of rows. */
PORTABLE void sort_scan(const sort_params *sort, uint32_t level, uint32_t tile, uint4 *bands)
{
    constexpr unsigned ACROSS = SORT_DIGITS / 4, BANDS = BLOCK_THREADS / ACROSS, DEEP = SORT_GROUP / BANDS;
    uint32_t thread = thread_index(), band = thread / ACROSS, column = thread % ACROSS;
    uint32_t rows = tile_share(sort_rows(sort, level), SORT_GROUP, tile);
    auto *cells = global<uint4>(sort_row(sort, level, tile * SORT_GROUP)) + band * DEEP * ACROSS + column;
    uint4 sums[DEEP], earlier = {};
    UNROLL
    for (unsigned i = 0; i < DEEP; i++)
        sums[i] = band * DEEP + i < rows ? cells[i * ACROSS] : uint4{};
    UNROLL
    for (unsigned i = 1; i < DEEP; i++)
        sums[i] = sort_add(sums[i], sums[i - 1]);
    bands[thread] = sums[DEEP - 1];
    __syncthreads();
    NO_UNROLL
    for (uint32_t other = column; other < thread; other += ACROSS)
        earlier = sort_add(earlier, bands[other]);
    UNROLL
    for (unsigned i = 0; i < DEEP; i++)
        if (band * DEEP + i < rows)
            cells[i * ACROSS] = sort_add(earlier, sums[i]);
    if (band == BANDS - 1)
        global<uint4>(sort_row(sort, level + 1, tile))[column] = sort_add(earlier, sums[DEEP - 1]);
}

/* What was counted of one digit: in this stretch, in those before it, and in all. */
struct sort_tally {
    uint32_t counted, before, everywhere;
};

PORTABLE sort_tally sort_read_tree(const sort_params *sort, uint32_t stretch, uint32_t digit)
{
    uint32_t earlier[SORT_SCANS];
    UNROLL
    for (uint32_t level = 0, row = stretch; level < SORT_SCANS; level++, row /= SORT_GROUP)
        earlier[level] = row % SORT_GROUP ? global<const uint32_t>(sort_row(sort, level, row - 1))[digit] : 0;
    sort_tally tally = {global<const uint32_t>(sort_row(sort, 0, stretch))[digit] - earlier[0], 0,
                        global<const uint32_t>(sort_row(sort, sort->scans, 0))[digit]};
    UNROLL
    for (uint32_t count : earlier)
        tally.before += count;
    return tally;
}

/* Also clears the stretch's row for the pass after the next. */
PORTABLE sort_tally sort_read_table(const sort_params *sort, uint32_t pass, uint32_t stretch, uint32_t digit)
{
    uint32_t counts[SORT_FEW_STRETCHES], stretches = sort->stretches;
    const uint16_t *rows = sort_short_row(sort, pass, 0) + digit;
    UNROLL
    for (unsigned i = 0; i < SORT_FEW_STRETCHES; i++)
        counts[i] = i < stretches ? rows[i * SORT_DIGITS] : 0;
    sort_tally tally = {rows[stretch * SORT_DIGITS], 0, 0};
    sort_short_row(sort, pass + 2, stretch)[digit] = 0;
    UNROLL
    for (unsigned i = 0; i < SORT_FEW_STRETCHES; i++) {
        tally.before = i == stretch ? tally.everywhere : tally.before;
        tally.everywhere += counts[i];
    }
    return tally;
}

/* Adds what a tile has counted in its arena to the next pass's table. */
PORTABLE void sort_hand_on(const sort_params *sort, uint32_t pass, const sort_arena *arena)
{
    static_assert(int{SORT_FEW_STRETCHES} == BLOCK_WARPS, "a warp has a row");
    uint32_t row = warp_index(), lane = lane_index();
    auto *own = reinterpret_cast<const uint64_t *>(arena->warps[row]);
    auto *all = reinterpret_cast<uint64_t *>(sort_short_row(sort, pass + 1, row));
    uint64_t counts[] = {own[lane], own[WARP_THREADS + lane]};
    UNROLL
    for (unsigned i = 0; i < 2; i++)
        if (counts[i])
            word_tally(all + i * WARP_THREADS + lane, counts[i]);
}

#endif
