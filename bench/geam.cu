/* The peer of a transpose: cuBLAS's geam, C = alpha op(A) + beta op(B), with one of the factors 0. */
#include "bench/cublas.cuh"

namespace
{

/* Which operands x is. One that it is not is y, untransposed, as geam allows. */
struct casting {
    const char *name;
    bool a, b;
};

const casting CASTINGS[] = {
    {"geam of A", true, false}, {"geam of B", false, true}, {"geam of A, with B the same", true, true}};

class placed_square : public placed_problem
{
    placed_vectors operands;

    action geam(const owned<cublasHandle_t> &handle, casting as) const
    {
        static const float one = 1, zero = 0;
        auto *x = static_cast<float *>(operands.device.x), *y = static_cast<float *>(operands.device.y);
        return [handle, as, x, y, side = posed.side] {
            must(cublasSgeam(handle.get(), as.a ? CUBLAS_OP_T : CUBLAS_OP_N, as.b ? CUBLAS_OP_T : CUBLAS_OP_N,
                             side, side, as.a ? &one : &zero, as.a ? x : y, side, as.a ? &zero : &one,
                             as.b ? x : y, side, y, side));
        };
    }

  public:
    explicit placed_square(const problem &posed) : placed_problem(posed, "cuBLAS"), operands(posed)
    {
        answer = operands.device.y;
    }

    std::vector<way> all_ways(cudaStream_t stream, bool) override
    {
        owned<cublasHandle_t> handle = make_cublas(stream);
        std::vector<way> ways;
        for (const casting &as : CASTINGS)
            add_ways(ways, as.name, stream, [&] { return geam(handle, as); });
        return ways;
    }

    batch as_neighbour(cudaStream_t stream) override
    {
        return {1, geam(make_cublas(stream), CASTINGS[0])};
    }
};

} // namespace

std::shared_ptr<placed_problem> place_square(const problem &posed)
{
    return std::make_shared<placed_square>(posed);
}
