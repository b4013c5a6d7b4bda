/*
 * The thin layer under code that both back ends compile.
 *
 * On the CPU every load acquires and every store releases, so ThreadSanitizer can follow. On the GPU they are
 * relaxed unless their name says otherwise, because a release there costs half a microsecond: shared code
 * asks for it with fence_writes(), only where data needs it.
 */
#ifndef KERNELS_PORTABLE_H
#define KERNELS_PORTABLE_H

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/*
 * compute-sanitizer's racecheck loses its way unless all of a block's threads wait at equally many barriers.
 * A kernel that is built with this set to 1 sees to that, and is slower for it.
 */
#ifndef LK_RACECHECK
#define LK_RACECHECK 0
#endif

/* How far a step's writes have to reach. */
enum reach { REACH_NOWHERE, REACH_DEVICE, REACH_HOST };

#ifdef __CUDACC__

#include <cuda_pipeline_primitives.h>

#define PORTABLE static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define UNROLL_4 _Pragma("unroll 4")
#define NO_UNROLL _Pragma("unroll 1")

PORTABLE uint64_t word_load(const uint64_t *word)
{
    uint64_t value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}

/* Besides ordering, an acquire empties the SM's L1 cache, which may hold what an earlier phase saw. */
PORTABLE uint64_t word_load_acquire(const uint64_t *word)
{
    uint64_t value;
    asm volatile("ld.acquire.sys.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}

PORTABLE void word_store(uint64_t *word, uint64_t value)
{
    asm volatile("st.relaxed.sys.global.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
}

/* Two neighbouring words in one access. Each is atomic; the pair need not be. */
PORTABLE void pair_load(const uint64_t *pair, uint64_t *values)
{
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(values[0]), "=l"(values[1])
                 : "l"(pair)
                 : "memory");
}

PORTABLE void pair_store(uint64_t *pair, uint64_t first, uint64_t second)
{
    asm volatile("st.relaxed.sys.global.v2.u64 [%0], {%1, %2};" ::"l"(pair), "l"(first), "l"(second)
                 : "memory");
}

#define WORD_UPDATE(name, instruction)                                                                \
    PORTABLE uint64_t name(uint64_t *word, uint64_t value)                                            \
    {                                                                                                 \
        uint64_t before;                                                                              \
        asm volatile(instruction " %0, [%1], %2;" : "=l"(before) : "l"(word), "l"(value) : "memory"); \
        return before;                                                                                \
    }

WORD_UPDATE(word_add, "atom.relaxed.gpu.global.add.u64")
WORD_UPDATE(word_add_acquire, "atom.acquire.gpu.global.add.u64")
WORD_UPDATE(word_exchange, "atom.relaxed.gpu.global.exch.b64")
WORD_UPDATE(word_max, "atom.relaxed.gpu.global.max.u64")

/* Adds, and does not wait for that. */
PORTABLE void word_tally(uint64_t *word, uint64_t value)
{
    asm volatile("red.relaxed.gpu.global.add.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
}

/* Makes the next store or update a release, also of what the block wrote before its last barrier. */
PORTABLE void fence_writes(unsigned reach)
{
    if (reach == REACH_HOST)
        asm volatile("fence.acq_rel.sys;" ::: "memory");
    else if (reach == REACH_DEVICE)
        asm volatile("fence.acq_rel.gpu;" ::: "memory");
}

PORTABLE uint64_t worker_clock_ns(void)
{
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

#define worker_yield() ((void)0)

/* Plain accesses, for where the compiler cannot tell that they are to device memory. */
PORTABLE uint64_t far_load(const uint64_t *from)
{
    __builtin_assume(__isGlobal(from));
    return *from;
}

PORTABLE void far_store(double *to, double value)
{
    __builtin_assume(__isGlobal(to));
    *to = value;
}

/* One thread copies from device memory into shared memory, in one trip and without registers. */
PORTABLE void fetch_now(void *to, const void *from, unsigned bytes)
{
    UNROLL
    for (unsigned i = 0; i < bytes / sizeof(uint4); i++)
        __pipeline_memcpy_async(static_cast<uint4 *>(to) + i, static_cast<const uint4 *>(from) + i,
                                sizeof(uint4));
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

/* The same within shared memory. */
PORTABLE void copy_near(void *to, const void *from, unsigned bytes)
{
    constexpr unsigned AT_ONCE = 4 * sizeof(uint4);
    UNROLL
    for (unsigned at = 0; at < bytes; at += AT_ONCE)
        memcpy(__builtin_assume_aligned(static_cast<char *>(to) + at, 16),
               __builtin_assume_aligned(static_cast<const char *>(from) + at, 16), AT_ONCE);
}

#else

#include "protocol/clock.h"

#define PORTABLE static inline
#define UNROLL
#define UNROLL_4
#define NO_UNROLL

PORTABLE uint64_t word_load(const uint64_t *word)
{
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

PORTABLE void word_store(uint64_t *word, uint64_t value)
{
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
}

PORTABLE void pair_load(const uint64_t *pair, uint64_t *values)
{
    values[0] = word_load(&pair[0]);
    values[1] = word_load(&pair[1]);
}

PORTABLE void pair_store(uint64_t *pair, uint64_t first, uint64_t second)
{
    word_store(&pair[0], first);
    word_store(&pair[1], second);
}

PORTABLE uint64_t word_add(uint64_t *word, uint64_t value)
{
    return __atomic_fetch_add(word, value, __ATOMIC_ACQ_REL);
}

PORTABLE uint64_t word_exchange(uint64_t *word, uint64_t value)
{
    return __atomic_exchange_n(word, value, __ATOMIC_ACQ_REL);
}

PORTABLE uint64_t word_max(uint64_t *word, uint64_t value)
{
    uint64_t before = word_load(word);
    while (before < value &&
           !__atomic_compare_exchange_n(word, &before, value, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        ;
    return before;
}

#define word_load_acquire word_load
#define word_add_acquire word_add
#define word_tally(word, value) ((void)word_add(word, value))
#define fence_writes(reach) ((void)(reach))
#define worker_clock_ns clock_ns
#define worker_yield() ((void)sched_yield())
#define far_load(from) (*(from))
#define far_store(to, value) (*(to) = (value))
#define fetch_now memcpy
#define copy_near memcpy

#endif

/* Keeps the compiler from holding on to what it has read. */
PORTABLE void read_anew(void)
{
    __asm__ volatile("" ::: "memory");
}

PORTABLE unsigned reach_widest(unsigned first, unsigned second)
{
    return first > second ? first : second;
}

PORTABLE uint64_t divide_up(uint64_t count, uint64_t size)
{
    return (count + size - 1) / size;
}

/* How many of `count` things fall in tile `tile`, when a whole tile has `size`. */
PORTABLE uint32_t tile_share(uint64_t count, uint32_t size, uint32_t tile)
{
    uint64_t left = count - (uint64_t)tile * size;
    return left < size ? (uint32_t)left : size;
}

/* A phase has at least one tile, even over nothing. */
PORTABLE uint64_t tiles_for(uint64_t count, uint32_t size)
{
    return count ? divide_up(count, size) : 1;
}

#endif
