/* The peer of a saxpy: cuBLAS's. */
#include "bench/cublas.cuh"

namespace
{

class placed_saxpy : public placed_problem
{
    placed_vectors operands;

    action saxpy(cudaStream_t stream) const
    {
        static const float alpha = SAXPY_ALPHA;
        return [handle = make_cublas(stream), near = operands.device, length = posed.rows] {
            must(cublasSaxpy(handle.get(), length, &alpha, static_cast<const float *>(near.x), 1,
                             static_cast<float *>(near.y), 1));
        };
    }

  public:
    explicit placed_saxpy(const problem &posed) : placed_problem(posed, "cuBLAS"), operands(posed)
    {
        answer = operands.device.y;
    }

    std::vector<way> all_ways(cudaStream_t stream, bool) override
    {
        return both_ways("saxpy", stream, saxpy(stream));
    }

    batch as_neighbour(cudaStream_t stream) override
    {
        return {1, saxpy(stream)};
    }
};

} // namespace

std::shared_ptr<placed_problem> place_saxpy(const problem &posed)
{
    return std::make_shared<placed_saxpy>(posed);
}
