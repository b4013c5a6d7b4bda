/* The peer of N-body steps: a tiled kernel for each step, in the layouts that suit this card and problem. */
#include <algorithm>

#include "bench/leapfrog.cuh"
#include "bench/placed.cuh"
#include "protocol/clock.h"

namespace
{

/* Layouts are too many for each to be a way. Each runs for this long, or once, and so many of them go on. */
enum { HEAT_NS = 3000000, KEPT_LAYOUTS = 4 };

struct form {
    void (*kernel)(leap now);
    unsigned team, bodies;
};

template <unsigned TEAM, unsigned... BODIES> void add_forms(std::vector<form> &forms)
{
    (forms.push_back({leapfrog<TEAM, BODIES>, TEAM, BODIES}), ...);
}

std::vector<form> all_forms()
{
    std::vector<form> forms;
    add_forms<1, 1>(forms);
    add_forms<2, 1, 2>(forms);
    add_forms<4, 1, 2, 4>(forms);
    add_forms<8, 1, 2, 4, 8>(forms);
    add_forms<16, 1, 2, 4, 8>(forms);
    add_forms<32, 1, 2, 4, 8>(forms);
    add_forms<64, 1, 2, 4>(forms);
    add_forms<128, 1, 2, 4>(forms);
    return forms;
}

struct layout : form {
    unsigned threads;
    uint64_t best_ns; /* of a job in its heats */

    unsigned block_bodies() const
    {
        return threads / team * bodies;
    }

    std::string name() const
    {
        std::string whom = bodies == 1 ? "a body" : "for " + std::to_string(bodies) + " bodies";
        return (team == 1 ? "one thread " : std::to_string(team) + " threads ") + whom + ", blocks of " +
               std::to_string(threads);
    }
};

std::vector<layout> all_layouts()
{
    std::vector<layout> layouts;
    for (const form &form : all_forms()) {
        /* This also loads the kernel, which its heat must not wait for. */
        cudaFuncAttributes limits{};
        must(cudaFuncGetAttributes(&limits, form.kernel));
        for (int threads = std::max(WARP_LANES, form.team); threads <= limits.maxThreadsPerBlock;
             threads *= 2) {
            layout layout{form, static_cast<unsigned>(threads), UINT64_MAX};
            if (sums_a_body(threads, form.team) * layout.block_bodies() <= TILE_BODIES)
                layouts.push_back(layout);
        }
    }
    return layouts;
}

std::vector<std::pair<overlap, const char *>> all_overlaps()
{
    if (attribute(cudaDevAttrComputeCapabilityMajor) < 9)
        return {{overlap::none, ""}};
    return {{overlap::none, ""},
            {overlap::one_ahead, ", overlapping the next"},
            {overlap::all_ahead, ", overlapping all"}};
}

uint64_t shortest_ns(const way &way)
{
    uint64_t shortest = UINT64_MAX;
    for (uint64_t began = clock_ns(), before = began; before - began < HEAT_NS;) {
        way.run();
        uint64_t after = clock_ns();
        shortest = std::min(shortest, after - before);
        before = after;
    }
    return shortest;
}

class placed_bodies : public placed_problem
{
    unsigned count = posed.rows / LK_BODY_LENGTH;
    float4 *positions[2] = {place(), place()}, *velocities = place();

    float4 *place() const
    {
        return static_cast<float4 *>(place_bytes(nullptr, count * sizeof(float4)));
    }

    action launches(const layout &layout, overlap how, cudaStream_t stream) const
    {
        return [this, layout, how, stream] {
            auto *rows = static_cast<float *>(answer);
            launch_kernel(unpack_rows, count / BLOCK_THREADS, BLOCK_THREADS, stream, false,
                          leap{nullptr, positions[0], velocities, rows, count, how});
            for (unsigned step = 1; step <= posed.steps; step++)
                launch_kernel(layout.kernel, count / layout.block_bodies(), layout.threads, stream,
                              how != overlap::none,
                              leap{positions[(step - 1) % 2], positions[step % 2], velocities,
                                   step == posed.steps ? rows : nullptr, count, how});
        };
    }

    /* The fastest first, each by its best heat in a graph. */
    std::vector<layout> ranked_layouts(cudaStream_t stream) const
    {
        std::vector<layout> layouts = all_layouts();
        for (layout &layout : layouts)
            for (const auto &how : all_overlaps()) {
                attempt(layout.name() + how.second, [&] {
                    way heat{"a heat", stream, as_graph(stream, launches(layout, how.first, stream))};
                    layout.best_ns = std::min(layout.best_ns, shortest_ns(heat));
                });
                /* Launches are nothing to so long a job. */
                if (layout.best_ns > HEAT_NS)
                    break;
            }
        std::sort(layouts.begin(), layouts.end(),
                  [](const layout &a, const layout &b) { return a.best_ns < b.best_ns; });
        return layouts;
    }

  public:
    explicit placed_bodies(const problem &posed) : placed_problem(posed, "launch per step")
    {
        if (count % TILE_BODIES)
            throw std::runtime_error("its bodies do not fill whole tiles");
        answer = place_bytes(posed.start, posed.rows * sizeof(float));
    }

    /* The fastest layouts, and the fastest with one thread a body. */
    std::vector<way> all_ways(cudaStream_t stream, bool) override
    {
        std::vector<way> ways;
        unsigned rank = 0, textbook_rank = 0;
        for (const layout &layout : ranked_layouts(stream)) {
            bool best_textbook = layout.team == 1 && textbook_rank++ == 0;
            if (rank++ >= KEPT_LAYOUTS && !best_textbook)
                continue;
            for (const auto &how : all_overlaps())
                add_ways(ways, layout.name() + how.second, stream,
                         [&] { return launches(layout, how.first, stream); });
        }
        return ways;
    }

    batch as_neighbour(cudaStream_t stream) override
    {
        return {1, launches(ranked_layouts(stream).front(), overlap::none, stream)};
    }
};

} // namespace

std::shared_ptr<placed_problem> place_bodies(const problem &posed)
{
    return std::make_shared<placed_bodies>(posed);
}
