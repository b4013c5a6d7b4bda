/*
 * The kernels of a search with a launch per level. The frontier's size and depth stay on the device, so the
 * host may enqueue levels ahead: one that finds the frontier empty does nothing.
 */
#ifndef BENCH_LEVEL_CUH
#define BENCH_LEVEL_CUH

#include "bench/overlap.cuh"
#include "bench/placed.cuh"

/* The queue holds stretches of arcs, not vertices, so that the whole card shares a hub. */
constexpr int32_t STRETCH_ARCS = 128;

/* Launch k reads slot k, fills the next and clears the one after that, all modulo SLOTS. */
constexpr unsigned SLOTS = 4, LANES = 32, ALL_LANES = ~0U;

struct alignas(8) stretch {
    int32_t begin, end;
};

struct alignas(8) frontier {
    unsigned size; /* in stretches. A sweep only tells 0 from more */
    int32_t depth;
};

struct search_state {
    placed_rows graph;
    const int32_t *tails; /* the vertex that each arc leaves */
    unsigned vertices, arcs;
    unsigned least_share; /* the stretches that a warp can surely take in one step */
    int32_t *depths;
    frontier *slots;
    stretch *even_queue, *odd_queue;
};

static __device__ unsigned stretches_in(stretch arcs)
{
    return (arcs.end - arcs.begin + STRETCH_ARCS - 1) / STRETCH_ARCS;
}

static __device__ void cut_into(stretch *queue, stretch arcs)
{
    for (; arcs.end - arcs.begin > STRETCH_ARCS; arcs.begin += STRETCH_ARCS)
        *queue++ = {arcs.begin, arcs.begin + STRETCH_ARCS};
    if (arcs.begin < arcs.end)
        *queue = arcs;
}

static __global__ void start_search(search_state state, unsigned root)
{
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (unsigned vertex = thread; vertex < state.vertices; vertex += gridDim.x * blockDim.x)
        state.depths[vertex] = vertex == root ? 0 : -1;
    if (thread == 0) {
        stretch arcs{state.graph.offsets[root], state.graph.offsets[root + 1]};
        cut_into(state.even_queue, arcs);
        state.slots[0] = {stretches_in(arcs), 0};
        state.slots[1].size = 0;
    }
}

/* Gives the level's frontier, and tells the host its size if `report` is not null. */
static __device__ frontier open_level(const search_state &state, unsigned slot, volatile unsigned *report)
{
    await_last_kernel();
    admit_next_kernel();
    frontier now = state.slots[slot];
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        state.slots[(slot + 1) % SLOTS].depth = now.depth + 1;
        state.slots[(slot + 2) % SLOTS].size = 0;
        if (report)
            *report = now.size;
    }
    return now;
}

/* Looks at every arc. Threads that race for a vertex all write the same depth. */
static __global__ void sweep_level(search_state state, unsigned slot, volatile unsigned *report)
{
    constexpr unsigned IN_FLIGHT = 4;
    frontier now = open_level(state, slot, report);
    if (!now.size)
        return;
    unsigned threads = gridDim.x * blockDim.x;
    bool found = false;
    for (unsigned first = blockIdx.x * blockDim.x + threadIdx.x; first < state.arcs;
         first += IN_FLIGHT * threads) {
        /* All loads of one kind come before any store, so that they overlap. */
        int32_t heads[IN_FLIGHT];
        bool fresh[IN_FLIGHT];
        for (unsigned i = 0; i < IN_FLIGHT; i++)
            fresh[i] = first + i * threads < state.arcs &&
                       state.depths[state.tails[first + i * threads]] == now.depth;
        for (unsigned i = 0; i < IN_FLIGHT; i++)
            heads[i] = fresh[i] ? state.graph.columns[first + i * threads] : 0;
        for (unsigned i = 0; i < IN_FLIGHT; i++)
            fresh[i] = fresh[i] && state.depths[heads[i]] < 0;
        for (unsigned i = 0; i < IN_FLIGHT; i++) {
            if (fresh[i])
                state.depths[heads[i]] = now.depth + 1;
            found |= fresh[i];
        }
    }
    if (__syncthreads_or(found) && threadIdx.x == 0)
        state.slots[(slot + 1) % SLOTS].size = 1;
}

/* The sum over this lane and those below it. */
static __device__ unsigned sum_up_to_lane(unsigned value)
{
    for (unsigned step = 1; step < LANES; step *= 2) {
        unsigned below = __shfl_up_sync(ALL_LANES, value, step);
        if (threadIdx.x % LANES >= step)
            value += below;
    }
    return value;
}

/* The first lane whose `sum` exceeds `index`, or else the last. */
static __device__ unsigned lane_holding(unsigned sum, unsigned index)
{
    unsigned lane = 0;
    for (unsigned step = LANES / 2; step; step /= 2)
        if (__shfl_sync(ALL_LANES, sum, lane + step - 1) <= index)
            lane += step;
    return lane;
}

/* The vertex's arcs if this thread is the first to reach it, and else none. */
static __device__ stretch reach(const search_state &state, int32_t vertex, int32_t depth)
{
    if (state.depths[vertex] >= 0)
        return {};
    stretch arcs{state.graph.offsets[vertex], state.graph.offsets[vertex + 1]};
    return atomicCAS(&state.depths[vertex], -1, depth) == -1 ? arcs : stretch{};
}

/* A whole warp appends each lane's arcs, with one atomic. */
static __device__ void append(stretch *queue, unsigned *size, stretch arcs)
{
    unsigned count = stretches_in(arcs), base = 0;
    if (!__any_sync(ALL_LANES, count))
        return;
    unsigned sum = sum_up_to_lane(count);
    if (threadIdx.x % LANES == LANES - 1)
        base = atomicAdd(size, sum);
    cut_into(queue + __shfl_sync(ALL_LANES, base, LANES - 1) + (sum - count), arcs);
}

/* Each warp takes a share of the queue, and deals the arcs of that evenly to its lanes. */
static __global__ void queue_level(search_state state, unsigned slot, volatile unsigned *report)
{
    frontier now = open_level(state, slot, report);
    const stretch *queue = slot % 2 ? state.odd_queue : state.even_queue;
    stretch *next_queue = slot % 2 ? state.even_queue : state.odd_queue;
    unsigned lane = threadIdx.x % LANES, warp = (blockIdx.x * blockDim.x + threadIdx.x) / LANES,
             warps = gridDim.x * blockDim.x / LANES;
    unsigned share = min(max((now.size + warps - 1) / warps, state.least_share), LANES);
    for (unsigned first = warp * share; first < now.size; first += warps * share) {
        stretch own = lane < share && first + lane < now.size ? queue[first + lane] : stretch{};
        unsigned sum = sum_up_to_lane(own.end - own.begin), total = __shfl_sync(ALL_LANES, sum, LANES - 1);
        for (unsigned done = 0; done < total; done += LANES) {
            unsigned index = done + lane;
            /* A stretch's last arc has the index sum - 1. The difference may wrap around, and back. */
            unsigned arc = __shfl_sync(ALL_LANES, own.end - sum, lane_holding(sum, index)) + index;
            stretch found = index < total ? reach(state, state.graph.columns[arc], now.depth + 1) : stretch{};
            append(next_queue, &state.slots[(slot + 1) % SLOTS].size, found);
        }
    }
}

#endif
