/* The peer of a genetic algorithm: a job's generations in one graph, with a kernel for each stage. */
#include <algorithm>
#include <cmath>

#include "bench/peer.cuh"
#include "bench/stages.cuh"

namespace
{

enum class form {
    branching, /* the ranking runs beside the other stages, on a branch of the graph */
    chained,   /* it runs in further blocks of the crossover's grid */
    fused,     /* all stages are one kernel */
};

struct method {
    const char *name;
    form shape;
    role counts_as;
};

constexpr method METHODS[] = {{"ranking on a branch", form::branching, PEER},
                              {"ranking beside the crossover", form::chained, PEER},
                              {"fused into one kernel", form::fused, PEER_ASIDE}};

using kernel = void (*)(breeding);

template <typename T> T *on_device(size_t count)
{
    T *memory = nullptr;
    must(cudaMalloc(&memory, count * sizeof(T)));
    must(cudaMemset(memory, 0, count * sizeof(T)));
    return memory;
}

ga_layout settings_from(const lk_ga_problem &ga)
{
    /* LK_NONE is negative, and stands for 0. */
    auto chance = [](double rate) { return uint32_t(std::ceil(std::max(rate, 0.0) * 0x1p31)); };
    auto power = [](double eta) { return float(1 / (std::max(eta, 0.0) + 1)); };
    ga_layout layout{};
    layout.seed = ga.options.seed;
    layout.size = divisor_of(ga.size);
    layout.numbers.crossover_power = power(ga.options.crossover_eta);
    layout.numbers.mutation_power = power(ga.options.mutation_eta);
    layout.numbers.sigma = float(std::max(ga.options.sigma, 0.0));
    layout.crossover_chance = chance(ga.options.crossover_rate);
    layout.numbers.gap_scale = ga_gap_scale(std::max(ga.options.mutation_rate, 0.0));
    layout.crossover = ga.options.crossover;
    layout.mutation = ga.options.mutation;
    layout.tournament = ga.options.tournament;
    layout.elites = std::max<int64_t>(ga.options.elites, 0);
    return layout;
}

class population
{
    const evolution &model;
    unsigned size, generations;
    breeding first{}; /* of a graph's generations */
    owned_stream trunk = make_stream(), branch = make_stream();
    owned<cudaEvent_t> junction = make_event();

    static void launch(kernel stage, unsigned blocks, const owned_stream &stream, bool overlaps,
                       const breeding &now, unsigned threads = THREADS)
    {
        launch_kernel(stage, blocks, threads, stream.get(), overlaps, now);
    }

    void follow(const owned_stream &follower, const owned_stream &leader) const
    {
        ::follow(follower.get(), leader.get(), junction.get());
    }

    template <bool SBX_POLYNOMIAL> void breed(const breeding &now, form shape, bool overlaps) const
    {
        unsigned blocks = size / BLOCK_CHILDREN, parts = now.ranks.parts;
        if (shape == form::fused)
            return launch(all_stages<SBX_POLYNOMIAL>, parts + blocks, trunk, overlaps, now);
        if (shape == form::branching) {
            follow(branch, trunk);
            launch(rank_stage, parts, branch, false, now);
        }
        launch(select_stage, 2 * size / THREADS, trunk, overlaps, now);
        if (shape == form::branching)
            launch(cross_stage<SBX_POLYNOMIAL, false>, blocks, trunk, overlaps, now);
        else
            launch(cross_stage<SBX_POLYNOMIAL, true>, parts + blocks, trunk, overlaps, now);
        launch(mutate_stage<SBX_POLYNOMIAL>, size / THREADS, trunk, overlaps, now);
        launch(evaluate_stage, blocks, trunk, overlaps, now);
        if (shape == form::branching)
            follow(trunk, branch);
    }

    /* Like a job, it ends by ranking its last generation. */
    void enqueue_job(form shape, bool overlaps) const
    {
        breeding now = first;
        for (; now.step < generations; now.step++) {
            if (now.settings.crossover == LK_CROSSOVER_SBX && now.settings.mutation == LK_MUTATION_POLYNOMIAL)
                breed<true>(now, shape, overlaps);
            else
                breed<false>(now, shape, overlaps);
            std::swap(now.parents, now.children);
        }
        launch(rank_stage, now.ranks.parts, trunk, false, now);
        launch(end_graph, 1, trunk, false, now, 1);
    }

    /* Makes generation 0 of lkd's founders. */
    void found() const
    {
        const champion nobody{INFINITY, {}};
        must(
            cudaMemcpy(first.parents.genes, model.founders, sizeof(float) * size * GENES, cudaMemcpyDefault));
        must(cudaMemcpy(first.ranks.best, &nobody, sizeof nobody, cudaMemcpyDefault));
        must(cudaMemset(first.ranks.history, 0, HISTORY * sizeof(statistics)));
        must(cudaMemset(first.graph_start, 0, sizeof *first.graph_start));
        must(cudaDeviceSynchronize());
        breeding founding = first;
        founding.children = first.parents;
        founding.ranks.elites = 0;
        launch(evaluate_stage, size / BLOCK_CHILDREN, trunk, false, founding);
    }

  public:
    explicit population(const evolution &model)
        : model(model), size(model.in_force.size), generations(model.problem->generations)
    {
        if (model.in_force.genes != GENES || !size || size % PART_SIZE ||
            model.in_force.options.islands != 1 || generations % 2 || generations >= HISTORY)
            throw std::runtime_error("it takes 32 genes, one island of a multiple of 1,024 individuals, and "
                                     "an even number of generations below 16,384");
        first.settings = settings_from(model.in_force);
        std::fill_n(first.bounds.low.gene, GA_QUAD, float(model.low));
        std::fill_n(first.bounds.high.gene, GA_QUAD, float(model.high));
        for (herd *side : {&first.parents, &first.children})
            *side = {on_device<float>(size_t(size) * GENES), on_device<float>(size)};
        first.matings = on_device<ga_mating>(size);
        first.ranks = {size / PART_SIZE,       first.settings.elites,  on_device<standings>(size / PART_SIZE),
                       on_device<unsigned>(1), on_device<champion>(1), on_device<statistics>(HISTORY)};
        first.graph_start = on_device<int64_t>(1);
    }

    way as_way(const method &how, bool overlaps, const std::string &name) const
    {
        return {name, trunk.get(), as_graph(trunk.get(), [=] { enqueue_job(how.shape, overlaps); })};
    }

    /* Runs a job from the founders on, and gives what evolution_fault() says of it. */
    const char *fault_of(const way &way) const
    {
        found();
        way.run();
        champion best{};
        std::vector<statistics> rows(generations + 1);
        must(cudaMemcpy(&best, first.ranks.best, sizeof best, cudaMemcpyDefault));
        must(cudaMemcpy(rows.data(), first.ranks.history, rows.size() * sizeof(statistics),
                        cudaMemcpyDefault));
        std::vector<lk_ga_statistics> history;
        history.reserve(rows.size());
        for (const statistics &row : rows)
            history.push_back({int64_t(history.size()), row.best, row.mean, row.variance, row.worst, {}});
        return evolution_fault(&model, history.data(), best.genes, best.fitness);
    }
};

void time_method(figures *results, const population &peer, const method &how, bool overlaps,
                 int64_t generations)
{
    std::string name = how.name + std::string(overlaps ? ", overlapping" : "");
    attempt("the graph with " + name, [&] {
        way way = peer.as_way(how, overlaps, name);
        const char *fault = peer.fault_of(way);
        if (fault && how.counts_as == PEER)
            results->flaw = "one of the peer's ways gives a wrong answer";
        if (fault)
            throw std::runtime_error(std::string("it gives ") + fault);
        figures_add(results, how.counts_as, "CUDA graph", name.c_str(),
                    spread_over(measure([&] { way.run(); }), generations));
    });
}

} // namespace

void peers_evolution(struct figures *figures, const struct evolution *model)
{
    run_peer(std::string("the peer on ") + model->problem->name, [&] {
        population peer(*model);
        cudaFuncAttributes built{};
        must(cudaFuncGetAttributes(&built, select_stage));
        for (const method &how : METHODS) {
            time_method(figures, peer, how, false, model->problem->generations);
            /* Only code for 9.0 or later waits for the stage before. */
            if (built.ptxVersion >= 90)
                time_method(figures, peer, how, true, model->problem->generations);
        }
    });
}
