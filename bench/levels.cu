/* The peer of a search: a launch per level, in each way of launching level.cuh's kernels. */
#include <algorithm>

#include "bench/level.cuh"
#include "protocol/clock.h"

namespace
{

/* Those in a graph are multiples of SLOTS, so that each launch of it begins at the same slot. */
constexpr unsigned BATCHES[] = {1, 8, 16, 64};

/* A batch reports so many levels before its end, and the host launches the next one meanwhile. */
constexpr unsigned LEAD_LEVELS = 4;

constexpr unsigned NO_REPORT = ~0U, SPINS_A_LOOK = 1 << 22;

struct method {
    const char *name;
    void (*kernel)(search_state state, unsigned slot, volatile unsigned *report);
    unsigned blocks;
    bool overlap; /* by programmatic dependent launch */
};

class placed_graph : public placed_problem
{
    search_state state;
    volatile unsigned *report; /* pinned */
    unsigned sms = attribute(cudaDevAttrMultiProcessorCount);
    unsigned full_grid = ::full_grid();

    void start(cudaStream_t stream, int32_t root) const
    {
        start_search<<<std::min(blocks_for(posed.rows), full_grid), BLOCK_THREADS, 0, stream>>>(state, root);
        must(cudaGetLastError());
    }

    void launch(const method &how, cudaStream_t stream, unsigned level, bool reports) const
    {
        launch_kernel(how.kernel, how.blocks, BLOCK_THREADS, stream, how.overlap, state, level % SLOTS,
                      reports ? report : nullptr);
    }

    /* Polling is faster than synchronising. The stream is asked only whether it has failed. */
    unsigned await_report(cudaStream_t stream) const
    {
        uint64_t began = clock_ns();
        for (unsigned spins = 1; *report == NO_REPORT; spins++) {
            if (spins % SPINS_A_LOOK)
                continue;
            cudaError_t status = cudaStreamQuery(stream);
            if (status != cudaErrorNotReady)
                must(status);
            /* Or the next launch would be blamed for a stream that was not ready. */
            cudaGetLastError();
            if (clock_ns() - began > ns_from_us(PATIENCE_US))
                throw std::runtime_error("a level never reported");
        }
        return *report;
    }

    /* Each batch reports once, and the next is launched only after that, so no report is lost or stale. */
    action search(const method &how, cudaStream_t stream, unsigned levels)
    {
        action graph;
        if (levels > 1)
            graph = as_graph(stream, [this, how, stream, levels] {
                for (unsigned level = 0; level < levels; level++)
                    launch(how, stream, level, level + LEAD_LEVELS == levels);
            });
        return [this, how, stream, graph] {
            start(stream, posed.roots[turn]);
            unsigned batches = 0;
            do {
                *report = NO_REPORT;
                if (graph)
                    graph();
                else
                    launch(how, stream, batches, true);
                if (++batches > state.vertices + 1)
                    throw std::runtime_error("the search does not end");
            } while (await_report(stream));
        };
    }

    /* A small grid starts and ends sooner, and a full one hides more latency. */
    method queue(unsigned most_blocks) const
    {
        return {"queue", queue_level, std::min(blocks_for(posed.rows), most_blocks), false};
    }

    std::vector<method> methods() const
    {
        std::vector<method> all{{"sweep", sweep_level, std::min(blocks_for(state.arcs), full_grid), false},
                                queue(sms)};
        if (queue(full_grid).blocks > sms)
            all.push_back(queue(full_grid));
        if (attribute(cudaDevAttrComputeCapabilityMajor) >= 9)
            for (size_t i = 0, plain = all.size(); i < plain; i++)
                all.push_back({all[i].name, all[i].kernel, all[i].blocks, true});
        return all;
    }

    template <typename T> static T *room_for(size_t count)
    {
        return static_cast<T *>(place_bytes(nullptr, count * sizeof(T)));
    }

  public:
    explicit placed_graph(const problem &posed)
        : placed_problem(posed, "launch per level"), state{placed_rows(posed)},
          report(static_cast<unsigned *>(place_bytes(nullptr, sizeof(unsigned), true)))
    {
        int64_t most_arcs = 1;
        for (int64_t vertex = 0; vertex < posed.rows; vertex++)
            most_arcs = std::max(most_arcs, posed.offsets[vertex + 1] - posed.offsets[vertex]);
        state.tails = state.graph.expand(posed);
        state.vertices = posed.rows;
        state.arcs = posed.offsets[posed.rows];
        state.least_share = std::max<int64_t>(LANES / most_arcs, 1);
        state.slots = room_for<frontier>(SLOTS);
        state.even_queue = room_for<stretch>(state.vertices + state.arcs / STRETCH_ARCS);
        state.odd_queue = room_for<stretch>(state.vertices + state.arcs / STRETCH_ARCS);
        answer = state.depths = room_for<int32_t>(state.vertices);
    }

    std::vector<way> all_ways(cudaStream_t stream, bool) override
    {
        std::vector<way> ways;
        for (const method &how : methods()) {
            for (unsigned levels : BATCHES) {
                std::string name =
                    how.name + (" of " + std::to_string(how.blocks)) + " blocks, " +
                    (levels > 1 ? std::to_string(levels) + " levels a graph" : "a check a level") +
                    (how.overlap ? ", overlapping" : "");
                attempt(name, [&] { ways.push_back({name, stream, search(how, stream, levels)}); });
            }
        }
        return ways;
    }

    /* Polling would keep a thread in the driver, in the control job's way. So a neighbour is told the depths.
     */
    batch as_neighbour(cudaStream_t stream) override
    {
        method how = queue(state.least_share > 1 ? sms : full_grid);
        return {static_cast<double>(posed.checked_turns), [this, how, stream] {
                    for (unsigned i = 0; i < posed.checked_turns; i++) {
                        start(stream, posed.roots[i]);
                        for (int32_t level = 0; level < posed.levels[i]; level++)
                            launch(how, stream, level, false);
                    }
                }};
    }
};

} // namespace

std::shared_ptr<placed_problem> place_graph(const problem &posed)
{
    return std::make_shared<placed_graph>(posed);
}
