/*
 * Thin levels, one after another in one tile, with a barrier between them. A tile that has the whole frontier
 * ends when that outgrows it, or its worker is wanted. A stride's tile has a set number of levels.
 *
 * A level waits for memory only once: the arena holds candidates rather than claimed vertices, and a thread
 * claims its candidate while it loads the candidate's leads. One SM reaches about one address a cycle, so a
 * table of the vertices seen lately keeps out most candidates that would fail.
 */
#ifndef KERNELS_BFS_THIN_CUH
#define KERNELS_BFS_THIN_CUH

#include "kernels/bfs/queue.cuh"

enum {
    SEEN_BITS = 14,
    THIN_WARPS = BLOCK_WARPS - 1, /* the last keeps watch */
    STRIDE_GROWTH = 8, /* a tile whose part grows more is doing the work of others, which are not running */
    STRIDE_NS = 10000, /* a stride's tile is not given up any sooner, since that costs a rewind */
    THIN_WARP_ARCS = 512, /* beyond the leads, that a warp follows in a level */
};

/* A place past the candidates. A store there costs less than a branch. */
constexpr uint32_t NOWHERE = THIN_VERTICES;

struct thin_arena {
    alignas(16) uint16_t seen[1 << SEEN_BITS];
    int32_t candidates[2][THIN_VERTICES + 1];
    uint32_t counts[3]; /* a level reads one, adds to the next, and clears the third */
    volatile bool is_wanted, has_ended;
};

static_assert(sizeof(thin_arena) <= ARENA_BYTES);

/* A level claims the candidates for depth - 1, and lists those for `depth`. */
struct thin_level {
    const bfs_params *bfs;
    thin_arena *arena;
    const struct leads *leads; /* these two are in the params as well, but registers are nearer */
    int32_t *depths;
    int32_t depth;
    uint32_t *count; /* of those that it lists */
    bool is_first;   /* then its candidates are the frontier, and claimed already */
    bool strides;    /* other tiles are at other levels meanwhile */
    bool must_end;   /* it has left vertices pending */
    uint32_t lane;   /* lane_index(), which would lengthen each level */

    __device__ int32_t *candidates(int32_t of_depth) const
    {
        return arena->candidates[of_depth & 1];
    }
};

/* True only if the vertex has been a candidate. Threads race, and others take its place, so it may be missed.
 */
PORTABLE bool thin_has_seen(uint16_t *seen, uint32_t vertex)
{
    uint32_t tag = (vertex >> SEEN_BITS) + 1;
    uint16_t *place = &seen[(vertex + tag * 6311) & ((1 << SEEN_BITS) - 1)];
    bool has = *place == tag;
    *place = tag <= UINT16_MAX ? tag : 0;
    return has;
}

/* Lists the new ones as candidates. False if there was no room for all. The whole warp calls this. */
PORTABLE bool thin_offer(const thin_level &level, foursome &vertices)
{
    /* The table does not know yet where the frontier came from. */
    if (level.is_first && !level.strides) {
        foursome depths;
        bfs_load_depths(level.bfs, vertices, depths);
        UNROLL
        for (unsigned k = 0; k < LEADS; k++)
            vertices[k] = depths[k] == UNREACHED ? vertices[k] : NO_VERTEX;
    }
    uint32_t places[LEADS], all = 0, first = 0;
    bool is_new[LEADS];
    UNROLL
    for (unsigned k = 0; k < LEADS; k++)
        is_new[k] = !thin_has_seen(level.arena->seen, vertices[k]) & (vertices[k] >= 0);
    UNROLL
    for (unsigned k = 0; k < LEADS; k++) {
        unsigned finders = __ballot_sync(WHOLE_WARP, is_new[k]);
        places[k] = all + __popc(finders & ((1U << level.lane) - 1));
        all += __popc(finders);
    }
    if (level.lane == 0)
        asm volatile("atom.shared.add.u32 %0, [%1], %2;"
                     : "=r"(first)
                     : "r"(uint32_t(__cvta_generic_to_shared(level.count))), "r"(all)
                     : "memory");
    first = __shfl_sync(WHOLE_WARP, first, 0);
    UNROLL
    for (unsigned k = 0; k < LEADS; k++)
        level.candidates(level.depth)[is_new[k] ? min(first + places[k], NOWHERE) : NOWHERE] = vertices[k];
    return first + all <= THIN_VERTICES;
}

/* The lane whose stretch holds `arc`, where each lane's ends at its `through`. */
PORTABLE unsigned thin_owner(uint32_t through, uint32_t arc)
{
    unsigned lane = 0;
    UNROLL
    for (unsigned step = WARP_THREADS / 2; step; step /= 2)
        lane += __shfl_sync(WHOLE_WARP, through, lane + step - 1) <= arc ? step : 0;
    return lane;
}

/* Offers the neighbours past the leads, of the lanes that have a vertex. False for lack of time or room. */
PORTABLE bool thin_follow(const thin_level &level, int32_t vertex, uint32_t *allowance)
{
    const adjacency &out = level.bfs->out;
    const int64_t *list = global<const int64_t>(out.offsets) + vertex;
    int64_t end = vertex >= 0 ? list[1] : 0, first = vertex >= 0 ? list[0] + LEADS - 1 : 0;
    uint32_t through = lanes_scan(uint32_t(min(end - first, int64_t{THIN_WARP_ARCS + 1})));
    uint32_t all = __shfl_sync(WHOLE_WARP, through, WARP_THREADS - 1);
    if (all > *allowance)
        return false;
    *allowance -= all;
    int64_t shift = end - through;
    NO_UNROLL
    for (uint32_t done = 0; done < all; done += LEADS * WARP_THREADS) {
        foursome neighbours;
        UNROLL
        for (unsigned k = 0; k < LEADS; k++) {
            uint32_t arc = done + k * WARP_THREADS + level.lane;
            int64_t at = __shfl_sync(WHOLE_WARP, shift, thin_owner(through, arc)) + arc;
            neighbours[k] = arc < all ? global<const int32_t>(out.neighbours)[at] : NO_VERTEX;
        }
        if (!thin_offer(level, neighbours))
            return false;
    }
    return true;
}

/* Claims and expands one share of the candidates. If its neighbours cannot all be listed, it is left pending.
 */
PORTABLE void thin_expand(thin_level *level, int32_t vertex, uint32_t *allowance)
{
    /* Unsigned, UNREACHED is the greatest depth. */
    auto before = uint32_t(UNREACHED);
    if (vertex >= 0 && !level->is_first)
        before = atomicMin(global<uint32_t>(level->depths) + vertex, level->depth - 1);
    foursome leads;
    bfs_load_leads(level->leads, vertex, leads);
    bool won = before >= uint32_t(level->depth), has_more = won && leads[LEADS - 1] == MORE_VERTICES;
    UNROLL
    for (int32_t &lead : leads)
        lead = won ? lead : NO_VERTEX;
    if (thin_offer(*level, leads) &&
        (!__any_sync(WHOLE_WARP, has_more) || thin_follow(*level, has_more ? vertex : NO_VERTEX, allowance)))
        return;
    const bfs_params *bfs = level->bfs;
    if (!level->strides)
        bfs_append(&bfs->queues[QUEUE_PENDING], &bfs->state->pending, bfs->out.offsets,
                   {won ? vertex : int32_t{NO_VERTEX}}, nullptr);
    level->must_end = true;
}

/* Claims the last level's candidates, and puts them in its queue. */
PORTABLE void thin_leave(const thin_level &level, uint32_t count)
{
    static_assert(THIN_VERTICES <= THIN_WARPS * LEADS * WARP_THREADS);
    uint32_t first = warp_index() * LEADS * WARP_THREADS;
    if (first >= count)
        return;
    foursome found;
    UNROLL
    for (unsigned k = 0; k < LEADS; k++) {
        uint32_t at = first + k * WARP_THREADS + lane_index();
        found[k] = at < count ? level.candidates(level.depth)[at] : NO_VERTEX;
    }
    bfs_claim(level.bfs, level.depth, found);
    bfs_append_found(level.bfs, found, nullptr);
}

/* A barrier for the warps that work on levels, which tells them whether any thread's `vote` was true. */
PORTABLE bool thin_barrier(bool vote)
{
    uint32_t any;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.or.pred p, 2, %2, p; selp.u32 %0, 1, 0, p; }"
                 : "=r"(any)
                 : "r"(uint32_t{vote}), "n"(THIN_WARPS * WARP_THREADS)
                 : "memory");
    return any;
}

/* A tile ends with the level at `last`, or one that lists too many candidates. */
struct thin_limits {
    uint32_t last, most;
    uint32_t stride_from, stride_most; /* the same from that depth on, where strides can take over */
};

/* Returns how many candidates the last level has listed. */
PORTABLE uint32_t thin_run(thin_level *level, uint32_t count, thin_limits limits)
{
    thin_arena *arena = level->arena;
    uint32_t share = level->bfs->thin_share, warp = warp_index();
    NO_UNROLL
    for (uint32_t turn = 0;; level->depth++, level->is_first = false) {
        level->count = &arena->counts[turn];
        turn = turn == 2 ? 0 : turn + 1;
        if (warp == THIN_WARPS - 1 && level->lane == WARP_THREADS - 1) {
            arena->counts[turn] = 0;
            level->must_end = arena->is_wanted && uint32_t(level->depth) != limits.last;
        }
        uint32_t allowance = THIN_WARP_ARCS;
        NO_UNROLL
        for (uint32_t first = warp * share; first < count; first += THIN_WARPS * share) {
            bool has_one = level->lane < share && first + level->lane < count;
            thin_expand(level, has_one ? level->candidates(level->depth - 1)[first + level->lane] : NO_VERTEX,
                        &allowance);
        }
        level->must_end = thin_barrier(level->must_end);
        count = *level->count;
        uint32_t most = uint32_t(level->depth) < limits.stride_from ? limits.most : limits.stride_most;
        if (level->must_end || !count || count > most || uint32_t(level->depth) == limits.last)
            return min(count, uint32_t{THIN_VERTICES});
    }
}

/* Starts from `count` vertices of the frontier, from `first` on. The whole block calls it. */
PORTABLE void thin_enter(const thin_level &level, uint32_t first, uint32_t count)
{
    thin_arena *arena = level.arena;
    auto *entries = global<const queued>(bfs_frontier_queue(level.bfs)->entries) + first;
    NO_UNROLL
    for (uint32_t i = thread_index(); i < sizeof arena->seen / (sizeof(uint4)); i += BLOCK_THREADS)
        reinterpret_cast<uint4 *>(arena->seen)[i] = make_uint4(0, 0, 0, 0);
    if (thread_index() == 0) {
        arena->counts[0] = 0;
        arena->is_wanted = arena->has_ended = false;
    }
    __syncthreads();
    NO_UNROLL
    for (uint32_t i = thread_index(); i < count; i += BLOCK_THREADS)
        thin_has_seen(arena->seen, level.candidates(level.depth - 1)[i] = entries[i].vertex);
    __syncthreads();
}

PORTABLE void thin_watch(thin_arena *arena, uint64_t grace_ns)
{
    for (uint64_t began = worker_clock_ns(); !arena->has_ended;)
        if (worker_clock_ns() - began >= grace_ns && worker_is_wanted())
            arena->is_wanted = true;
}

PORTABLE void bfs_thin(const bfs_params *bfs, bool strides, uint32_t tile, thin_arena *arena)
{
    bfs_state state = *global<const bfs_state>(bfs->state);
    thin_level level = {bfs,     arena, bfs->out.leads, bfs->depths, int32_t(state.depth),
                        nullptr, true,  strides,        false,       lane_index()};
    uint32_t count = tally_vertices(state.frontier);
    /* Some candidates fail, so it takes more of them to make a stride's frontier. */
    thin_limits limits = {bfs->max_depth, bfs->thin_most,
                          bfs->stride_share ? uint32_t(state.stride_from) : UINT32_MAX,
                          bfs->stride_least * 3 / 2};
    if (strides) {
        count = tile_share(count, bfs->stride_share, tile);
        limits = {bfs_stride_end(bfs, level.depth), STRIDE_GROWTH * bfs->stride_share, UINT32_MAX, 0};
    }
    thin_enter(level, tile * bfs->stride_share, count);
    if (warp_index() == THIN_WARPS) {
        if (lane_index() == 0)
            thin_watch(arena, strides ? STRIDE_NS : 0);
        return;
    }

    count = thin_run(&level, count, limits);
    bool is_short = strides && (level.must_end || (count && uint32_t(level.depth) != limits.last));
    if (thread_index() == 0) {
        arena->has_ended = true;
        /* The last level's candidates are not claimed yet. */
        if (is_short)
            word_max(&bfs->state->shortfall, limits.last - (level.depth - 1));
        if (!strides)
            word_store(&bfs->state->depth, level.depth);
    }
    if (!is_short)
        thin_leave(level, count);
}

#endif
