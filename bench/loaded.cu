/* The peer of the control job: cuSPARSE, while another thread keeps the card busy. */
#include <algorithm>
#include <atomic>
#include <cstring>
#include <thread>
#include <unistd.h>

#include "bench/control.h"
#include "bench/green.cuh"
#include "bench/placed.cuh"

namespace
{

enum {
    /* The neighbour calls the driver so seldom that its locks stay out of the control job's 99th percentile.
     */
    ROUND_NS = 10000000,
    MOST_PASSES_A_ROUND = 1024,
    ROUNDS_AHEAD = 3,
    FINALISTS = 2,
    MOST_SMS = 1024,
};

/* Each way is tried for so long, and only the finalists are timed in full. */
constexpr double TRIAL_SECONDS = 0.15;

/* Sets up the neighbour's round on its stream. */
using errand = std::function<batch(cudaStream_t)>;

__global__ void mark_sm(bool *reached)
{
    unsigned sm = 0;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    if (threadIdx.x == 0)
        reached[sm % MOST_SMS] = true;
}

/* A neighbour whose graph left its green context would take the control job's SMs, and spoil the peer. */
void graphs_must_keep_to_sms(cudaStream_t stream)
{
    bool *reached = nullptr;
    must(cudaHostAlloc(&reached, MOST_SMS, cudaHostAllocMapped));
    std::vector<ptrdiff_t> counts;
    auto mark = [=] {
        mark_sm<<<16 * MOST_SMS, 1024, 0, stream>>>(reached);
        must(cudaGetLastError());
    };
    for (const way &way : both_ways("a count of SMs", stream, mark)) {
        std::fill_n(reached, MOST_SMS, false);
        way.run();
        counts.push_back(std::count(reached, reached + MOST_SMS, true));
    }
    if (counts.size() < 2 || counts[1] > counts[0])
        throw std::runtime_error("a graph may not keep to its stream's SMs");
}

/* Each problem once. */
batch one_pass(const std::vector<std::shared_ptr<placed_problem>> &problems, cudaStream_t stream)
{
    std::vector<action> parts;
    double jobs = 0;
    for (const auto &problem : problems) {
        batch part = problem->as_neighbour(stream);
        parts.push_back(part.enqueue);
        jobs += part.worth;
    }
    return {jobs, [parts] {
                for (const action &part : parts)
                    part();
            }};
}

unsigned passes_a_round(const way &pass)
{
    pass.run();
    uint64_t began = clock_ns();
    pass.run();
    return std::min<uint64_t>(ROUND_NS / (clock_ns() - began + 1) + 1, MOST_PASSES_A_ROUND);
}

errand jobs_of(const workload *work)
{
    std::vector<std::shared_ptr<placed_problem>> problems(work->count);
    for (unsigned i = 0; i < work->count; i++)
        problems[i] = place_problem(&work->problems[i]);
    return [problems](cudaStream_t stream) -> batch {
        batch pass = one_pass(problems, stream);
        unsigned passes = passes_a_round({"a pass", stream, pass.enqueue});
        std::vector<way> ways = both_ways("the neighbour's jobs", stream, [pass, passes] {
            for (unsigned i = 0; i < passes; i++)
                pass.enqueue();
        });
        if (ways.empty())
            throw std::runtime_error("it cannot run");
        bool graph = attempt("the neighbour's graph", [=] { graphs_must_keep_to_sms(stream); });
        return {pass.worth * passes, (graph ? ways.back() : ways.front()).enqueue};
    };
}

errand uploads()
{
    void *source = nullptr, *target = nullptr;
    must(cudaHostAlloc(&source, UPLOAD_BYTES, cudaHostAllocDefault));
    must(cudaMalloc(&target, UPLOAD_BYTES));
    memset(source, UPLOAD_FILLER, UPLOAD_BYTES);
    return [=](cudaStream_t stream) -> batch {
        return {UPLOAD_BYTES / 1e9,
                [=] { must(cudaMemcpyAsync(target, source, UPLOAD_BYTES, cudaMemcpyHostToDevice, stream)); }};
    };
}

/* A thread that keeps rounds of an errand queued for as long as this lives. */
class neighbour
{
    std::atomic<bool> stop{false}, ended{false};
    std::thread thread;

    void keep_busy(cudaStream_t stream, const batch &work)
    {
        progress.worth = work.worth;
        owned<cudaEvent_t> ends[ROUNDS_AHEAD];
        for (unsigned round = 0; !stop; round++) {
            owned<cudaEvent_t> &end = ends[round % ROUNDS_AHEAD];
            if (end) {
                must(cudaEventSynchronize(end.get()));
                tally_count(&progress);
            } else {
                cudaEvent_t made = nullptr;
                must(cudaEventCreateWithFlags(&made, cudaEventBlockingSync | cudaEventDisableTiming));
                end.reset(made, [](cudaEvent_t last) { cudaEventDestroy(last); });
            }
            work.enqueue();
            must(cudaEventRecord(end.get(), stream));
        }
        must(cudaStreamSynchronize(stream));
    }

  public:
    tally progress{};

    /* Returns once a round has ended, or the thread. */
    neighbour(const place &where, const errand &work)
    {
        thread = std::thread([this, &where, &work] {
            attempt("the peer's neighbour", [&] {
                where.visit(urgency::ordinary, [&](cudaStream_t stream) { keep_busy(stream, work(stream)); });
            });
            ended = true;
        });
        for (uint64_t began = clock_ns(); !tally_mark(&progress) && !ended; usleep(1000))
            if (clock_ns() - began > ns_from_us(PATIENCE_US))
                die("the peer's neighbour did not get to work");
    }

    ~neighbour()
    {
        stop = true;
        thread.join();
    }

    void must_be_busy() const
    {
        if (ended)
            throw std::runtime_error("its neighbour has failed");
    }
};

spread time_way(const way &way, double *y, const neighbour &beside, double seconds)
{
    auto run = [&] { way.run(); };
    control_job job{"cuSPARSE", call<decltype(run)>, &run, y};
    spread times = control_measure(&job, &beside.progress, seconds);
    beside.must_be_busy();
    return times;
}

void hold_contest(figures *figures, const std::vector<way> &ways, double *y, const neighbour &beside)
{
    std::vector<std::pair<spread, const way *>> trials;
    trials.reserve(ways.size());
    for (const way &way : ways)
        trials.emplace_back(time_way(way, y, beside, TRIAL_SECONDS), &way);
    std::sort(trials.begin(), trials.end(),
              [](const auto &a, const auto &b) { return a.first.p99_us < b.first.p99_us; });
    for (size_t rank = 0; rank < trials.size() && rank < FINALISTS; rank++) {
        const way &way = *trials[rank].second;
        figures_add(figures, PEER, "cuSPARSE", way.name.c_str(), time_way(way, y, beside, CONTROL_SECONDS));
    }
    for (const auto &trial : trials)
        figures_add(figures, ASIDE, "cuSPARSE", (trial.second->name + ", in its trial").c_str(), trial.first);
}

} // namespace

void peers_control(struct figures *figures, enum peer_load load, const struct workload *repeated)
{
    bool green = load != URGENT_BESIDE_WORK;
    run_peer(green ? "cuSPARSE in a green context" : "cuSPARSE on an urgent stream", [&] {
        auto whole = std::make_shared<place>();
        auto places = green ? split_card(CONTROL_SMS) : std::make_pair(whole, whole);
        std::shared_ptr<placed_problem> small = place_problem(workload_get(SPMV_SMALL)->problems);
        errand work = load == GREEN_BESIDE_UPLOAD ? uploads() : jobs_of(repeated);
        places.first->visit(urgency::highest, [&](cudaStream_t stream) {
            /* Allocating, loading and freeing may wait for an idle card, so they lie outside the neighbour's
             * life. */
            /* A copy of x would wait behind the upload's for as long as those keep coming. */
            std::vector<way> ways = small->all_ways(stream, load != GREEN_BESIDE_UPLOAD);
            neighbour beside(*places.second, work);
            hold_contest(figures, ways, static_cast<double *>(small->answer), beside);
        });
    });
}
