/*
 * For tiles that are written once. The team is a worker's threads: a block on the GPU, one thread on the CPU.
 * Such a tile is a series of EACH loops over independent items, with team_sync() between those that depend on
 * each other, and it carries nothing from one loop to the next but through memory.
 */
#ifndef KERNELS_TEAM_H
#define KERNELS_TEAM_H

#include "kernels/worker/resident.h"

enum { CACHE_LINE = 128 }; /* the bytes that one fetch_later() asks for */

#ifdef __CUDACC__

#include "kernels/worker/block.cuh"

/*
 * A thread has an item or two of a loop, so nothing is gained by what the compiler would hoist out of it or
 * out of the loops around it, and all of that would take registers. These two keep it from doing so.
 */
PORTABLE uint32_t team_member()
{
    uint32_t index;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index) : : "memory");
    return index;
}

PORTABLE bool team_goes_on(uint32_t item, uint32_t end)
{
    asm volatile("" ::: "memory");
    return item < end;
}

#define EACH(i, begin, end) \
    NO_UNROLL for (uint32_t i = (begin) + team_member(); team_goes_on(i, end); (i) += BLOCK_THREADS)

/* Starts at the last thread, which leaves the first ones free to prepare the next loop. */
#define EACH_FROM_LAST(i, count)                                                           \
    NO_UNROLL for (uint32_t i = BLOCK_THREADS - 1 - team_member(); team_goes_on(i, count); \
                   (i) += BLOCK_THREADS)

/* Starts half way, for a third loop that runs beside those two. */
#define EACH_FROM_MIDDLE(i, count)                                                         \
    NO_UNROLL for (uint32_t i = team_member() ^ BLOCK_THREADS / 2; team_goes_on(i, count); \
                   (i) += BLOCK_THREADS)

/* The same pointer into the arena, but the compiler keeps nothing that it had derived from it. */
template <typename T> PORTABLE T *anew(T *pointer)
{
    auto address = uint32_t(__cvta_generic_to_shared(pointer));
    return shared_at<T>(&address);
}

/* Reads a word of the arena once more, so that what follows from it need not have been kept. */
PORTABLE uint32_t afresh(const uint32_t *word)
{
    return *static_cast<const volatile uint32_t *>(word);
}

/* A pointer out of a table, which is not into the arena. */
#define FAR(type, pointer) global<type>(pointer)
#define FAR_AT(type, pointer, index) global_at<type>(pointer, index)

/* For loops whose arrays must dissolve into registers, and for the functions around them. */
#define FLATTEN UNROLL
#define TEAM PORTABLE

PORTABLE bool team_leads()
{
    return team_member() == 0;
}

PORTABLE void team_sync()
{
    __syncthreads();
}

/* All get the sum, which has the same bits on any worker. `storage` has BLOCK_WARPS places. */
PORTABLE double team_sum(double value, double *storage)
{
    return block_sum(value, storage, team_member());
}

/* Of a word that is not 0. */
PORTABLE uint32_t highest_bit(uint32_t word)
{
    return 31 - __clz(word);
}

/* A hint that some worker will read there, a few microseconds from now. */
PORTABLE void fetch_later(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/* Of a normal number, to about an ulp. Division would call a function, and spill registers for it. */
PORTABLE double reciprocal(double value)
{
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
    double error = fma(-value, guess, 1.0);
    guess = fma(guess, fma(error, error, error), guess);
    return fma(guess, fma(-value, guess, 1.0), guess);
}

enum { TEAM_FETCHES = true }; /* whether a loop of hints is worth its time */

#else

#define EACH(i, begin, end) for (uint32_t i = (begin); (i) < (end); (i)++)
#define EACH_FROM_LAST(i, count) EACH (i, 0, count)
#define EACH_FROM_MIDDLE(i, count) EACH (i, 0, count)
#define FAR(type, pointer) ((type *)(pointer))
#define FAR_AT(type, pointer, index) ((type *)(pointer) + (index))
#define FLATTEN _Pragma("GCC unroll 16")
#define TEAM static inline __attribute__((always_inline))

#define anew(pointer) (pointer)
#define afresh(word) (*(word))
#define team_member() 0U
#define team_leads() true
#define team_sync() ((void)0)
#define team_sum(value, storage) ((void)(storage), (value))
#define highest_bit(word) (31 - (uint32_t)__builtin_clz(word))
#define fetch_later(address) ((void)(address))
#define reciprocal(value) (1 / (value))

enum { TEAM_FETCHES = false };

#endif

TEAM uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

#endif
