/*
 * The stages of a generation on Rastrigin's function, one kernel each. They have lkd's random numbers and
 * operators. A thread takes four genes, so that a genome is one cache line and eight lanes.
 */
#ifndef BENCH_STAGES_CUH
#define BENCH_STAGES_CUH

#include "kernels/ga/maths.h"
#include "kernels/ga/mating.h"

using real = float;
#include "kernels/ga/typed/operators.h"

#include "kernels/ga/typed/fitness.h"

#include "bench/overlap.cuh"
#include "bench/ranking.cuh"

constexpr unsigned QUADS = GENES / GA_QUAD, BLOCK_CHILDREN = THREADS / QUADS;

/* What a generation's kernels are given. */
struct breeding {
    ga_layout settings; /* without its pointers */
    quad_bounds bounds; /* of every quad */
    herd parents, children;
    ga_mating *matings;
    ranking ranks;
    /* The parents' generation is the sum of these. Only a graph's last kernel changes the first. */
    int64_t *graph_start;
    unsigned step;
};

#define BREEDING const __grid_constant__ breeding

/* The settings, with constants for all that the problem fixes. With SBX_POLYNOMIAL, for the operators too. */
template <bool SBX_POLYNOMIAL = false> PORTABLE ga_layout settings_of(const breeding &now)
{
    ga_layout layout = now.settings;
    layout.genes.value = GENES;
    layout.islands = {1, 1, 0};
    layout.is_whole = false;
    if (SBX_POLYNOMIAL) {
        layout.crossover = LK_CROSSOVER_SBX;
        layout.mutation = LK_MUTATION_POLYNOMIAL;
    }
    return layout;
}

PORTABLE int64_t generation_of_children(const breeding &now)
{
    return *now.graph_start + now.step + 1;
}

/* An overlapping launch waits here for the stage before, and lets the next get as far. Others pass. */
PORTABLE void await_stage_before()
{
    await_last_kernel();
    admit_next_kernel();
}

/* Thread `item` draws one parent of child `item / 2`, and the first of the two also the cuts. */
PORTABLE void mate(const breeding &now, int64_t generation, unsigned item, ga_mating *mating)
{
    ga_layout layout = settings_of(now);
    unsigned child = item / 2, purpose = FOR_MOTHER + item % 2, winner = 0;
    ga_brood brood{};
    brood.generation = generation;
    ga_mating cut = ga_cut(&layout, &brood, child);
    auto draw = ga_draw(layout.seed, generation, child, purpose, 0);
    await_stage_before();
    float best = INFINITY;
    for (unsigned drawn = 0;;) {
        UNROLL
        for (unsigned i = 0; i < 4; i++) {
            unsigned rival = ga_below(draw.word[i], layout.size.value);
            float fitness = drawn + i < layout.tournament ? now.parents.fitness[rival] : INFINITY;
            winner = fitness < best ? rival : winner;
            best = fminf(fitness, best);
        }
        drawn += 4;
        if (drawn >= layout.tournament)
            break;
        draw = ga_draw(layout.seed, generation, child, purpose, drawn / 4);
    }
    cut.parents[0] = winner;
    cut.parents[1] = __shfl_xor_sync(WHOLE_WARP, winner, 1);
    if (item % 2 == 0)
        *mating = cut;
}

PORTABLE quad &quad_at(const herd &of, unsigned individual, unsigned index)
{
    return reinterpret_cast<quad *>(of.genes)[individual * QUADS + index];
}

PORTABLE quad crossed(const breeding &now, const ga_layout &layout, int64_t generation, unsigned item,
                      ga_mating mating)
{
    quad mother = quad_at(now.parents, mating.parents[0], item % QUADS);
    if (mating.birth != BIRTH_CROSSED)
        return mother;
    return cross(&layout, generation, item / QUADS, item % QUADS, mating, mother,
                 quad_at(now.parents, mating.parents[1], item % QUADS), &now.bounds);
}

/* The whole warp calls it, and each lane gets its genome's. */
PORTABLE float rastrigin(quad genes)
{
    return lanes_sum(own_terms(LK_FITNESS_RASTRIGIN, genes), QUADS);
}

PORTABLE void rank_parents(const breeding &now, int64_t generation_of_children)
{
    await_stage_before();
    rank_part(now.ranks, now.parents, now.children, generation_of_children - 1);
}

static __global__ void __launch_bounds__(THREADS) rank_stage(BREEDING now)
{
    rank_parents(now, generation_of_children(now));
}

static __global__ void __launch_bounds__(THREADS) select_stage(BREEDING now)
{
    unsigned item = blockIdx.x * THREADS + threadIdx.x;
    mate(now, generation_of_children(now), item, &now.matings[item / 2]);
}

/* If RANKS, its first blocks do the work of rank_stage(). */
template <bool SBX_POLYNOMIAL, bool RANKS>
__global__ void __launch_bounds__(THREADS) cross_stage(BREEDING now)
{
    int64_t generation = generation_of_children(now);
    if (RANKS && blockIdx.x < now.ranks.parts)
        return rank_parents(now, generation);
    unsigned item = (blockIdx.x - (RANKS ? now.ranks.parts : 0)) * THREADS + threadIdx.x;
    await_stage_before();
    ga_mating mating = now.matings[item / QUADS];
    if (item / QUADS >= now.ranks.elites)
        quad_at(now.children, 0, item) =
            crossed(now, settings_of<SBX_POLYNOMIAL>(now), generation, item, mating);
}

/* A thread takes a child, and touches only the genes that change. */
template <bool SBX_POLYNOMIAL> __global__ void __launch_bounds__(THREADS) mutate_stage(BREEDING now)
{
    static_assert(GENES == GA_STRETCH);
    ga_layout layout = settings_of<SBX_POLYNOMIAL>(now);
    int64_t generation = generation_of_children(now);
    unsigned child = blockIdx.x * THREADS + threadIdx.x;
    mutations left = first_mutation(&layout, generation, child, 0);
    await_stage_before();
    if (child < now.ranks.elites)
        return;
    for (; left.gene < left.end; next_mutation(&layout, generation, child, &left)) {
        float &gene = now.children.genes[child * GENES + left.gene];
        gene = mutant(&layout, gene, mutation_share(&layout, left.draw), now.bounds.low.gene[0],
                      now.bounds.high.gene[0]);
    }
}

static __global__ void __launch_bounds__(THREADS) evaluate_stage(BREEDING now)
{
    unsigned item = blockIdx.x * THREADS + threadIdx.x;
    bool is_child = item / QUADS >= now.ranks.elites;
    await_stage_before();
    float fitness = rastrigin(is_child ? quad_at(now.children, 0, item) : quad{});
    if (is_child && item % QUADS == 0)
        now.children.fitness[item / QUADS] = fitness;
}

/* A whole generation. Its first blocks do the work of rank_stage(). */
template <bool SBX_POLYNOMIAL> __global__ void __launch_bounds__(THREADS) all_stages(BREEDING now)
{
    __shared__ ga_mating matings[BLOCK_CHILDREN];
    __shared__ uint32_t mutated[BLOCK_CHILDREN];
    __shared__ float shares[BLOCK_CHILDREN][GENES];
    ga_layout layout = settings_of<SBX_POLYNOMIAL>(now);
    int64_t generation = generation_of_children(now);
    if (blockIdx.x < now.ranks.parts)
        return rank_parents(now, generation);
    unsigned block = blockIdx.x - now.ranks.parts, item = block * THREADS + threadIdx.x;
    if (unsigned i = THREADS - 1 - threadIdx.x; i < BLOCK_CHILDREN) {
        unsigned child = block * BLOCK_CHILDREN + i, genes = 0;
        for (mutations left = first_mutation(&layout, generation, child, 0); left.gene < left.end;
             next_mutation(&layout, generation, child, &left)) {
            shares[i][left.gene] = mutation_share(&layout, left.draw);
            genes |= 1U << left.gene;
        }
        mutated[i] = genes;
    }
    if (threadIdx.x < 2 * BLOCK_CHILDREN)
        mate(now, generation, block * 2 * BLOCK_CHILDREN + threadIdx.x, &matings[threadIdx.x / 2]);
    else
        await_stage_before();
    __syncthreads();
    quad genes = crossed(now, layout, generation, item, matings[threadIdx.x / QUADS]);
    UNROLL
    for (unsigned i = 0, gene = item % QUADS * GA_QUAD; i < GA_QUAD; i++, gene++)
        if (mutated[threadIdx.x / QUADS] >> gene & 1)
            genes.gene[i] = mutant(&layout, genes.gene[i], shares[threadIdx.x / QUADS][gene],
                                   now.bounds.low.gene[i], now.bounds.high.gene[i]);
    float fitness = rastrigin(genes);
    if (item / QUADS < now.ranks.elites)
        return;
    quad_at(now.children, 0, item) = genes;
    if (item % QUADS == 0)
        now.children.fitness[item / QUADS] = fitness;
}

static __global__ void end_graph(BREEDING now)
{
    *now.graph_start += now.step;
}

#endif
