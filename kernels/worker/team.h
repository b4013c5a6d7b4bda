/*
 * For tiles that are written once. The team is a worker's threads: a block on the GPU, one thread on the CPU.
 * Such a tile is a series of EACH loops over independent items, with team_sync() between those that depend on
 * each other, and it carries nothing from one loop to the next but through memory.
 */
#ifndef KERNELS_TEAM_H
#define KERNELS_TEAM_H

#include "kernels/worker/resident.h"

#ifdef __CUDACC__

#include "kernels/worker/block.cuh"

#define EACH(i, begin, end) \
    NO_UNROLL for (uint32_t i = (begin) + threadIdx.x; (i) < (end); (i) += BLOCK_THREADS)

/* A pointer out of a table, which is not into the arena. */
#define FAR(type, pointer) global<type>(pointer)

/* For loops whose arrays must dissolve into registers, and for the functions around them. */
#define FLAT UNROLL
#define TEAM PORTABLE

PORTABLE bool team_leads()
{
    return threadIdx.x == 0;
}

PORTABLE void team_sync()
{
    __syncthreads();
}

/* All get the sum, which has the same bits on any worker. `storage` has BLOCK_WARPS places. */
PORTABLE double team_sum(double value, double *storage)
{
    return block_sum(value, storage);
}

/* Of a word that is not 0. */
PORTABLE uint32_t lowest_bit(uint32_t word)
{
    return __ffs(word) - 1;
}

PORTABLE uint32_t highest_bit(uint32_t word)
{
    return 31 - __clz(word);
}

/* Hints: this worker is about to read there; some worker will, a few microseconds from now. */
PORTABLE void fetch_soon(const void *address)
{
    asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
}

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
#define FAR(type, pointer) ((type *)(pointer))
#define FLAT _Pragma("GCC unroll 16")
#define TEAM static inline __attribute__((always_inline))

#define team_leads() true
#define team_sync() ((void)0)
#define team_sum(value, storage) ((void)(storage), (value))
#define lowest_bit(word) ((uint32_t)__builtin_ctz(word))
#define highest_bit(word) (31 - (uint32_t)__builtin_clz(word))
#define fetch_soon(address) ((void)(address))
#define fetch_later(address) ((void)(address))
#define reciprocal(value) (1 / (value))

enum { TEAM_FETCHES = false };

#endif

TEAM uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

#endif
