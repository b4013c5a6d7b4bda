/* The peer of a module's kernel: the same source, with a launch for each step. */
#include "bench/modules/limiter.c" // NOLINT(bugprone-suspicious-include)
#include "bench/overlap.cuh"
#include "bench/placed.cuh"

namespace
{

template <overlap how> __global__ void step(const double *x, double *y, double softness, unsigned points)
{
    begin_step(how);
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < points)
        lk_body_limit(i, x, y, softness);
}

struct method {
    const char *words;
    decltype(&step<overlap::none>) kernel;
    bool overlaps;
};

const method METHODS[] = {{"", step<overlap::none>, false},
                          {", overlapping the next", step<overlap::one_ahead>, true},
                          {", overlapping all", step<overlap::all_ahead>, true}};

class placed_kernel : public placed_problem
{
    placed_vectors operands;
    void *spare;

    action launches(const method &how, unsigned threads, vectors near, cudaStream_t stream) const
    {
        auto all = [this, how, threads, near, stream] {
            unsigned points = posed.rows;
            const void *from = near.x;
            for (unsigned left = posed.steps; left > 0; left--) {
                void *to = left % 2 ? near.y : spare;
                launch_kernel(how.kernel, (points + threads - 1) / threads, threads, stream,
                              how.overlaps && left < posed.steps, static_cast<const double *>(from),
                              static_cast<double *>(to), SOFTNESS, points);
                from = to;
            }
        };
        return operands.around(all, near, stream);
    }

  public:
    explicit placed_kernel(const problem &posed)
        : placed_problem(posed, "launch"), operands(posed), spare(place_bytes(nullptr, operands.y_bytes))
    {
        answer = operands.home.y;
    }

    std::vector<way> all_ways(cudaStream_t stream, bool may_copy) override
    {
        std::vector<way> ways;
        for (const method &how : METHODS) {
            if (how.overlaps && (posed.steps == 1 || attribute(cudaDevAttrComputeCapabilityMajor) < 9))
                continue;
            for (unsigned threads : {64, 256, 1024})
                for (const auto &choice : operands.choices(may_copy))
                    add_ways(ways, "blocks of " + std::to_string(threads) + how.words + choice.first, stream,
                             [&] { return launches(how, threads, choice.second, stream); });
        }
        return ways;
    }
};

} // namespace

std::shared_ptr<placed_problem> place_kernel(const problem &posed)
{
    return std::make_shared<placed_kernel>(posed);
}
