/* The peer of a dense product: cuBLAS's gemv in single precision, on the matrix in either order. */
#include "bench/cublas.cuh"

namespace
{

enum order { BY_ROWS, BY_COLUMNS };

__global__ void fetch(const float *from, float *to, unsigned length)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length)
        to[i] = from[i];
}

class placed_dense : public placed_problem
{
    const float *matrix[2]; /* in each order */
    placed_vectors operands;

    action gemv(const owned<cublasHandle_t> &handle, order order, vectors near) const
    {
        static const float one = 1, zero = 0;
        /* cuBLAS reads by columns, so to it a matrix stored by rows is the transpose. */
        cublasOperation_t operation = order == BY_ROWS ? CUBLAS_OP_T : CUBLAS_OP_N;
        int m = order == BY_ROWS ? posed.cols : posed.rows, n = order == BY_ROWS ? posed.rows : posed.cols;
        return [handle, operation, m, n, near, a = matrix[order]] {
            must(cublasSgemv(handle.get(), operation, m, n, &one, a, m, static_cast<const float *>(near.x), 1,
                             &zero, static_cast<float *>(near.y), 1));
        };
    }

    /* A kernel in place of a copy saves the handover between the copy engine and the SMs. */
    action fetch_and_gemv(const owned<cublasHandle_t> &handle, order order, cudaStream_t stream) const
    {
        action product = gemv(handle, order, {operands.device.x, operands.home.y});
        auto *from = static_cast<float *>(operands.home.x), *to = static_cast<float *>(operands.device.x);
        return [product, from, to, stream, length = posed.cols] {
            fetch<<<blocks_for(length), BLOCK_THREADS, 0, stream>>>(from, to, length);
            must(cudaGetLastError());
            product();
        };
    }

  public:
    explicit placed_dense(const problem &posed) : placed_problem(posed, "cuBLAS"), operands(posed)
    {
        const auto *by_rows = static_cast<const float *>(posed.values);
        std::vector<float> by_columns(posed.rows * posed.cols);
        for (int64_t row = 0; row < posed.rows; row++)
            for (int64_t column = 0; column < posed.cols; column++)
                by_columns[column * posed.rows + row] = by_rows[row * posed.cols + column];
        size_t bytes = by_columns.size() * sizeof(float);
        matrix[BY_ROWS] = static_cast<float *>(place_bytes(by_rows, bytes));
        matrix[BY_COLUMNS] = static_cast<float *>(place_bytes(by_columns.data(), bytes));
        answer = operands.home.y;
    }

    std::vector<way> all_ways(cudaStream_t stream, bool may_copy) override
    {
        owned<cublasHandle_t> handle = make_cublas(stream);
        std::vector<way> ways;
        for (order order : {BY_ROWS, BY_COLUMNS}) {
            std::string name = order == BY_ROWS ? "by rows" : "by columns";
            for (const auto &choice : operands.choices(may_copy))
                add_ways(ways, name + choice.first, stream, [&] {
                    return operands.around(gemv(handle, order, choice.second), choice.second, stream);
                });
            add_ways(ways, name + ", a kernel fetching x", stream,
                     [&] { return fetch_and_gemv(handle, order, stream); });
        }
        return ways;
    }

    batch as_neighbour(cudaStream_t stream) override
    {
        return {1, fetch_and_gemv(make_cublas(stream), BY_ROWS, stream)};
    }
};

} // namespace

std::shared_ptr<placed_problem> place_dense(const problem &posed)
{
    return std::make_shared<placed_dense>(posed);
}
