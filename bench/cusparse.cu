#include "bench/cusparse.cuh"

#include <cmath>

static void must(cusparseStatus_t status)
{
    if (status != CUSPARSE_STATUS_SUCCESS)
        throw std::runtime_error(cusparseGetErrorString(status));
}

template <typename T> static T *copy_of(const T *data, size_t count, bool on_host)
{
    T *copy = nullptr;
    must(on_host ? cudaHostAlloc(&copy, count * sizeof(T), cudaHostAllocMapped | cudaHostAllocPortable)
                 : cudaMalloc(&copy, count * sizeof(T)));
    must(cudaMemcpy(copy, data, count * sizeof(T), cudaMemcpyDefault));
    return copy;
}

static vectors make_vectors(const spmv_problem *problem, bool on_host)
{
    return {copy_of(problem->x, problem->cols, on_host),
            copy_of(std::vector<double>(problem->rows).data(), problem->rows, on_host)};
}

placed_problem::placed_problem(const spmv_problem *problem) : problem(problem)
{
    int64_t entries = problem->offsets[problem->rows];
    std::vector<int32_t> narrow(problem->offsets, problem->offsets + problem->rows + 1);
    offsets = copy_of(narrow.data(), narrow.size(), false);
    columns = copy_of(problem->columns, entries, false);
    values = copy_of(problem->values, entries, false);
    device = make_vectors(problem, false);
    home = problem->on_host ? make_vectors(problem, true) : device;
    must(cudaDeviceSynchronize());
}

static owned<cusparseHandle_t> make_handle(cudaStream_t stream)
{
    cusparseHandle_t made = nullptr;
    must(cusparseCreate(&made));
    owned<cusparseHandle_t> handle(made, cusparseDestroy);
    must(cusparseSetStream(made, stream));
    return handle;
}

static owned<cusparseDnVecDescr_t> describe(double *data, int64_t length)
{
    cusparseDnVecDescr_t vector = nullptr;
    must(cusparseCreateDnVec(&vector, length, data, CUDA_R_64F));
    return {vector, cusparseDestroyDnVec};
}

/* The product works on `near`. Where that is not the vectors' home, they are copied there and back. */
static action product(const placed_problem &placed, const owned<cusparseHandle_t> &handle,
                      cusparseSpMVAlg_t algorithm, vectors near)
{
    static const double one = 1, zero = 0;
    const auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    int64_t rows = placed.problem->rows, cols = placed.problem->cols;
    cudaStream_t stream = nullptr;
    must(cusparseGetStream(handle.get(), &stream));
    cusparseSpMatDescr_t matrix = nullptr;
    must(cusparseCreateCsr(&matrix, rows, cols, placed.problem->offsets[rows], placed.offsets, placed.columns,
                           placed.values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                           CUDA_R_64F));
    owned<cusparseSpMatDescr_t> a(matrix, cusparseDestroySpMat);
    owned<cusparseDnVecDescr_t> x = describe(near.x, cols), y = describe(near.y, rows);
    size_t bytes = 0;
    void *scratch = nullptr;
    must(cusparseSpMV_bufferSize(handle.get(), plain, &one, a.get(), x.get(), &zero, y.get(), CUDA_R_64F,
                                 algorithm, &bytes));
    must(cudaMalloc(&scratch, bytes + 1));
#if CUSPARSE_VERSION >= 12300
    must(cusparseSpMV_preprocess(handle.get(), plain, &one, a.get(), x.get(), &zero, y.get(), CUDA_R_64F,
                                 algorithm, scratch));
#endif
    return [=, home = placed.home] {
        if (near.x != home.x)
            must(cudaMemcpyAsync(near.x, home.x, cols * sizeof(double), cudaMemcpyDefault, stream));
        must(cusparseSpMV(handle.get(), plain, &one, a.get(), x.get(), &zero, y.get(), CUDA_R_64F, algorithm,
                          scratch));
        if (near.y != home.y)
            must(cudaMemcpyAsync(home.y, near.y, rows * sizeof(double), cudaMemcpyDefault, stream));
    };
}

action placed_problem::fastest_on_device(cudaStream_t stream) const
{
    return product(*this, make_handle(stream), CUSPARSE_SPMV_CSR_ALG1, device);
}

std::vector<way> placed_problem::all_ways(cudaStream_t stream, bool may_copy) const
{
    owned<cusparseHandle_t> handle = make_handle(stream);
    std::vector<way> ways;
    for (cusparseSpMVAlg_t algorithm : {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2}) {
        auto add = [&](const char *how, vectors near) {
            std::string name = std::string(algorithm == CUSPARSE_SPMV_CSR_ALG1 ? "ALG1" : "ALG2") + how;
            attempt(name, [&] {
                for (const way &way : both_ways(name, stream, product(*this, handle, algorithm, near)))
                    ways.push_back(way);
            });
        };
        add(problem->on_host ? ", on pinned vectors" : "", home);
        if (!problem->on_host || !may_copy)
            continue;
        add(", copying x", {device.x, home.y});
        add(", copying x and y", device);
    }
    return ways;
}

void peers_cusparse(struct figures *figures, const struct spmv_problem *problem)
{
    run_peer("cuSPARSE", [&] {
        placed_problem placed(problem);
        owned_stream stream = make_stream();
        size_t bytes = problem->rows * sizeof(double);
        for (const way &way : placed.all_ways(stream.get())) {
            std::vector<double> y(problem->rows, NAN);
            must(cudaMemcpy(placed.home.y, y.data(), bytes, cudaMemcpyDefault));
            must(cudaDeviceSynchronize());
            spread times = measure([&] { way.run(); });
            must(cudaMemcpy(y.data(), placed.home.y, bytes, cudaMemcpyDefault));
            problem_check(problem, y.data(), "cuSPARSE");
            figures_add(figures, PEER, "cuSPARSE", way.name.c_str(), times);
        }
    });
}
