/* Primitives for CUDA tiles. Each sums in a fixed order, so its result has the same bits on any SM. */
#ifndef KERNELS_BLOCK_CUH
#define KERNELS_BLOCK_CUH

#include "kernels/worker/resident.h"

enum { BLOCK_WARPS = BLOCK_THREADS / WARP_THREADS };
constexpr unsigned WHOLE_WARP = 0xffffffff, BLOCK_THREAD_BITS = 10;
static_assert(1 << BLOCK_THREAD_BITS == BLOCK_THREADS);

/*
 * Tiles use this for threadIdx.x. The compiler would work out what follows from that once, for all kinds, and
 * keep it in registers that the hungriest tiles need.
 */
PORTABLE uint32_t thread_index()
{
    uint32_t index;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
    return index;
}

PORTABLE uint32_t lane_index()
{
    return thread_index() % WARP_THREADS;
}

PORTABLE uint32_t warp_index()
{
    return thread_index() / WARP_THREADS;
}

/*
 * For a tile that could go on and on, and whose results do not depend on where it stops: whether it is time
 * to give the worker back. One thread asks, every few microseconds. It takes a trip to the L2 cache.
 */
PORTABLE bool worker_is_wanted();

/*
 * Whether the arena is as a tile with this phase's id left it, in this run of the step. A barrier must follow
 * within the tile.
 */
PORTABLE bool worker_kept_arena();

/* The same for any tile of this step, in this job or an earlier one. */
PORTABLE bool worker_kept_step();

/* Tells the compiler that a pointer out of a step's params is not into shared memory. */
template <typename T> PORTABLE T *global(const void *pointer)
{
    __builtin_assume(__isGlobal(pointer));
    return static_cast<T *>(const_cast<void *>(pointer));
}

/* The same, for a pointer that was just offset: the compiler would keep base and offset, in twice the
 * registers. */
template <typename T> PORTABLE T *global_at(const void *base, uint64_t index)
{
    const T *pointer = static_cast<const T *>(base) + index;
    asm("" : "+l"(pointer));
    return global<T>(pointer);
}

/*
 * A pointer into shared memory, which the compiler must take anew. It would otherwise work the address out
 * slowly at each use, or keep all that is derived from it in registers for good.
 */
template <typename T> PORTABLE T *shared_at(uint32_t *address)
{
    asm volatile("" : "+r"(*address));
    return static_cast<T *>(__cvta_shared_to_generic(*address));
}

/* A barrier for that many threads, in whole warps. The others must not use one but __syncthreads() meanwhile.
 */
PORTABLE void first_threads_sync(uint32_t threads)
{
    asm volatile("bar.sync 1, %0;" ::"r"(threads) : "memory");
}

/* The others call this in its place. */
PORTABLE void other_threads_pass(uint32_t threads)
{
    if (LK_RACECHECK)
        asm volatile("bar.sync 2, %0;" ::"r"(BLOCK_THREADS - threads) : "memory");
}

/* Sums over each group of `lanes` neighbours, a power of two. The whole warp calls it, and all get the sum.
 */
template <typename T> PORTABLE T lanes_sum(T value, unsigned lanes)
{
    for (unsigned distance = lanes / 2; distance; distance /= 2)
        value += __shfl_xor_sync(WHOLE_WARP, value, distance);
    return value;
}

/* The sum over this lane and those before it. The whole warp calls it. */
template <typename T> PORTABLE T lanes_scan(T value)
{
    UNROLL
    for (unsigned distance = 1; distance < WARP_THREADS; distance *= 2) {
        T other = __shfl_up_sync(WHOLE_WARP, value, distance);
        value += lane_index() >= distance ? other : 0;
    }
    return value;
}

/* The whole block calls it, and all get the sum. `storage` has BLOCK_WARPS places. */
template <typename T> PORTABLE T block_sum(T value, T *storage, uint32_t thread = thread_index())
{
    value = lanes_sum(value, WARP_THREADS);
    if (thread % WARP_THREADS == 0)
        storage[thread / WARP_THREADS] = value;
    __syncthreads();
    return lanes_sum(storage[thread % WARP_THREADS], WARP_THREADS);
}

/* Copies between 16-byte aligned blocks, and may go on to the end of the last 16 bytes. */
PORTABLE void block_copy(void *to, const void *from, uint32_t bytes)
{
    constexpr unsigned IN_FLIGHT = 4;
    auto *target = global<uint4>(to);
    auto *source = global<const uint4>(from);
    uint32_t count = (bytes + sizeof(uint4) - 1) / sizeof(uint4);
    for (uint32_t first = thread_index(); first < count; first += IN_FLIGHT * BLOCK_THREADS) {
        uint4 values[IN_FLIGHT];
        UNROLL
        for (unsigned i = 0; i < IN_FLIGHT; i++)
            values[i] = first + i * BLOCK_THREADS < count ? source[first + i * BLOCK_THREADS]
                                                          : make_uint4(0, 0, 0, 0);
        UNROLL
        for (unsigned i = 0; i < IN_FLIGHT; i++)
            if (first + i * BLOCK_THREADS < count)
                target[first + i * BLOCK_THREADS] = values[i];
    }
}

/* The first `threads` start the same on its way into the arena. They then commit it, and wait. */
PORTABLE void block_fetch(void *to, const void *from, uint32_t bytes, uint32_t threads = BLOCK_THREADS)
{
    NO_UNROLL
    for (uint32_t at = thread_index() * sizeof(uint4); at < bytes; at += threads * sizeof(uint4))
        __pipeline_memcpy_async(static_cast<char *>(to) + at, global<const char>(from) + at, sizeof(uint4));
}

#endif
