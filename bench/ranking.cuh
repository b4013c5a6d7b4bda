/*
 * The stage of the genetic peer that looks at a whole generation: its statistics, its elites, and the best so
 * far. Each block takes a part, and the one that ends last joins them.
 */
#ifndef BENCH_RANKING_CUH
#define BENCH_RANKING_CUH

#include "kernels/worker/gang.h"
#include "protocol/genetics.h"

constexpr unsigned GENES = 32, THREADS = 256, WARPS = THREADS / WARP_THREADS;
constexpr unsigned PART_SIZE = 4 * THREADS; /* one load for each thread */
constexpr unsigned HISTORY = 1 << 14;

static_assert(GENES == WARP_THREADS && GA_MOST_KEPT <= GENES, "a lane takes a gene, or an elite");

struct herd {
    float *genes, *fitness;
};

struct moments {
    double sum, squares;
    uint32_t worst; /* as bits: no fitness is negative, so they have its order */
};

/* Of some individuals. A leader has the bits of its fitness, and below them its number. */
struct standings {
    moments all;
    uint64_t leaders[GA_MOST_KEPT];
};

struct champion {
    float fitness, genes[GENES];
};

struct statistics {
    double best, mean, variance, worst;
};

struct ranking {
    unsigned parts, elites;
    standings *of_parts;
    unsigned *parts_done;
    champion *best;
    statistics *history; /* a ring */
};

PORTABLE void add_moments(moments *to, moments more)
{
    *to = {to->sum + more.sum, to->squares + more.squares, max(to->worst, more.worst)};
}

/* What a warp knows: each lane has the moments, and the leader of its own place. */
struct verdict {
    moments all;
    uint64_t leader;
};

/* `least_from(floor)` gives the lane's best leader that is not below that. */
template <typename Least> PORTABLE verdict warp_verdict(moments mine, unsigned places, Least least_from)
{
    verdict joined{{gang_sum(mine.sum), gang_sum(mine.squares), ~gang_least(~mine.worst)}, UINT64_MAX};
    uint64_t floor = 0;
    for (unsigned place = 0; place < places; place++) {
        uint64_t leader = gang_least_long(least_from(floor));
        joined.leader = lane_index() == place ? leader : joined.leader;
        floor = leader + 1;
    }
    return joined;
}

PORTABLE void post(standings *to, verdict known, unsigned places)
{
    if (lane_index() == 0)
        to->all = known.all;
    if (lane_index() < places)
        to->leaders[lane_index()] = known.leader;
}

PORTABLE verdict join(const standings *each, unsigned count, unsigned places)
{
    moments mine{};
    EACH_LANE (i, count)
        add_moments(&mine, each[i].all);
    return warp_verdict(mine, places, [&](uint64_t floor) {
        uint64_t least = UINT64_MAX;
        EACH_LANE (i, count)
            for (unsigned place = 0; place < places; place++)
                least = each[i].leaders[place] >= floor ? min(least, each[i].leaders[place]) : least;
        return least;
    });
}

PORTABLE verdict warp_of_part(const float *fitness, unsigned places)
{
    unsigned item = blockIdx.x * THREADS + threadIdx.x;
    float4 loaded = reinterpret_cast<const float4 *>(fitness)[item];
    const float values[] = {loaded.x, loaded.y, loaded.z, loaded.w};
    moments mine{};
    UNROLL
    for (float value : values)
        add_moments(&mine, {value, double(value) * value, __float_as_uint(value)});
    return warp_verdict(mine, places, [&](uint64_t floor) {
        uint64_t least = UINT64_MAX;
        UNROLL
        for (unsigned i = 0; i < 4; i++) {
            uint64_t leader = uint64_t(__float_as_uint(values[i])) << 32 | (4 * item + i);
            least = leader >= floor ? min(least, leader) : least;
        }
        return least;
    });
}

/* The whole warp calls it, after posting its part. If so, it may read all parts. */
PORTABLE bool ends_last(const ranking &ranks)
{
    __threadfence();
    __syncwarp();
    unsigned before = lane_index() == 0 ? atomicInc(ranks.parts_done, ranks.parts - 1) : 0;
    if (__shfl_sync(WHOLE_WARP, before, 0) != ranks.parts - 1)
        return false;
    __threadfence();
    return true;
}

/* Blocks 0 to parts - 1 call it. The elites become the first children. */
PORTABLE void rank_part(const ranking &ranks, const herd &parents, const herd &children, int64_t generation)
{
    __shared__ standings of_warps[WARPS];
    unsigned places = max(ranks.elites, 1U), lane = lane_index();
    float record = ranks.best->fitness;
    post(&of_warps[warp_index()], warp_of_part(parents.fitness, places), places);
    __syncthreads();
    if (warp_index() > 0)
        return;
    verdict known = join(of_warps, WARPS, places);
    if (ranks.parts > 1) {
        post(&ranks.of_parts[blockIdx.x], known, places);
        if (!ends_last(ranks))
            return;
        known = join(ranks.of_parts, ranks.parts, places);
    }

    float fitness = __uint_as_float(known.leader >> 32), best = __shfl_sync(WHOLE_WARP, fitness, 0);
    auto gene_of = [&](unsigned place) {
        return parents.genes[__shfl_sync(WHOLE_WARP, uint32_t(known.leader), place) * GENES + lane];
    };
    for (unsigned place = 0; place < ranks.elites; place += 2) {
        /* Two at a time, so that their loads overlap. */
        unsigned next = min(place + 1, ranks.elites - 1);
        float first = gene_of(place), second = gene_of(next);
        children.genes[place * GENES + lane] = first;
        children.genes[next * GENES + lane] = second;
    }
    if (lane < ranks.elites)
        children.fitness[lane] = fitness;
    if (best < record)
        ranks.best->genes[lane] = gene_of(0);
    if (lane > 0)
        return;
    double share = reciprocal(ranks.parts * PART_SIZE), mean = known.all.sum * share;
    ranks.best->fitness = fminf(best, record);
    ranks.history[uint64_t(generation) % HISTORY] = {best, mean, known.all.squares * share - mean * mean,
                                                     __uint_as_float(known.all.worst)};
}

#endif
