/* A workload's peers alone on the card: every way is checked and tried, and the fastest are timed in full. */
#include <algorithm>
#include <cstring>

#include "bench/placed.cuh"

namespace
{

enum {
    FINALISTS = 3,
    /* Bytes of this make a huge number of any type. A library need not ignore NaN in y, as lkd does. */
    POISON = 0x7f,
};

/* Of the time that a finalist gets. */
constexpr double TRIAL_SHARE = 0.05;

class contest
{
    figures *results;
    placed_problem &placed;
    double seconds;
    std::vector<char> answer;

    void reset_answer()
    {
        if (placed.posed.start)
            must(cudaMemcpy(placed.answer, placed.posed.start, answer.size(), cudaMemcpyDefault));
        else if (placed.posed.on_host)
            memset(placed.answer, POISON, answer.size());
        else
            must(cudaMemset(placed.answer, POISON, answer.size()));
        must(cudaDeviceSynchronize());
    }

    void check(const way &way, role role)
    {
        problem judged = placed.posed;
        judged.lenient = true;
        for (placed.turn = 0; placed.turn < placed.posed.checked_turns; placed.turn++) {
            reset_answer();
            way.run();
            must(cudaMemcpy(answer.data(), placed.answer, answer.size(), cudaMemcpyDefault));
            const char *fault = problem_fault(&judged, placed.turn, answer.data());
            if (fault && role == PEER)
                results->flaw = "one of the peer's ways gives a wrong answer";
            if (fault)
                throw std::runtime_error(std::string("it gives ") + fault);
        }
    }

    spread time_way(const way &way, unsigned turns, double span)
    {
        placed.turn = 0;
        auto run = [&] {
            way.run();
            placed.turn = placed.turn + 1 < turns ? placed.turn + 1 : 0;
        };
        return measure_turns(call<decltype(run)>, &run, turns, span);
    }

  public:
    contest(figures *results, placed_problem &placed, double seconds)
        : results(results), placed(placed), seconds(seconds),
          answer(placed.posed.rows * problem_element_size(&placed.posed))
    {
    }

    void hold(const std::vector<way> &ways, role role, size_t finalists)
    {
        std::vector<std::pair<spread, const way *>> trials;
        for (const way &way : ways)
            attempt(placed.peer + (" " + way.name), [&] {
                check(way, role);
                trials.emplace_back(time_way(way, placed.posed.checked_turns, seconds * TRIAL_SHARE), &way);
            });
        /* After a fault on the card, this ends the peer where timing would end the program. */
        must(cudaDeviceSynchronize());
        std::sort(trials.begin(), trials.end(),
                  [](const auto &a, const auto &b) { return a.first.p50_us < b.first.p50_us; });
        for (size_t rank = 0; rank < trials.size(); rank++) {
            const way &way = *trials[rank].second;
            if (rank < finalists)
                figures_add(results, role, placed.peer, way.name.c_str(),
                            time_way(way, placed.posed.turns, seconds));
            else
                figures_add(results, ASIDE, placed.peer, (way.name + ", in its trial").c_str(),
                            trials[rank].first);
        }
    }
};

} // namespace

void peers_workload(struct figures *each, const struct workload *workload)
{
    run_peer(std::string("the peer on ") + workload->input, [&] {
        owned_stream stream = make_stream();
        for (unsigned i = 0; i < workload->count; i++)
            for (size_t peer = 0; peer < peers_of(&workload->problems[i]); peer++)
                attempt(std::string("the peer on ") + workload->problems[i].name, [&] {
                    std::shared_ptr<placed_problem> placed = place_problem(&workload->problems[i], peer);
                    contest contest(&each[i], *placed, 1.0 / workload->count);
                    contest.hold(placed->all_ways(stream.get(), true), PEER, FINALISTS);
                    contest.hold(placed->asides(stream.get()), PEER_ASIDE, 1);
                });
    });
}
