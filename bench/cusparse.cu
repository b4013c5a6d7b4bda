/* The peer of SpMV: cuSPARSE's CSR algorithms on the whole card, with 32-bit indices, preprocessed. */
#include <cusparse.h>

#include <string>
#include <vector>

#include "bench/peer.cuh"

namespace
{

using ::must;

void must(cusparseStatus_t status)
{
    if (status != CUSPARSE_STATUS_SUCCESS)
        die("cuSPARSE failed: %s", cusparseGetErrorString(status));
}

/* Memory here lasts until the device is reset. */
template <typename T> T *copy_of(const T *data, size_t count, bool on_host)
{
    T *copy = nullptr;
    must(on_host ? cudaHostAlloc(&copy, count * sizeof(T), cudaHostAllocMapped)
                 : cudaMalloc(&copy, count * sizeof(T)));
    must(cudaMemcpy(copy, data, count * sizeof(T), cudaMemcpyDefault));
    return copy;
}

struct vectors {
    double *x, *y;
};

struct contest {
    struct figures *figures;
    const spmv_problem *problem;
    peer_stream peer;
    cusparseHandle_t handle = nullptr;
    int32_t *offsets = nullptr, *columns = nullptr;
    double *values = nullptr;

    /* Times `enqueue` both ways, and checks the y that each leaves. */
    template <typename Enqueue> void enter(const std::string &way, double *y, Enqueue enqueue)
    {
        size_t bytes = problem->rows * sizeof *y;
        for (bool graph : {false, true}) {
            std::vector<double> result(problem->rows, NAN);
            must(cudaMemcpy(y, result.data(), bytes, cudaMemcpyDefault));
            must(cudaDeviceSynchronize());
            spread times = graph ? peer.measure_graph(enqueue) : peer.measure_direct(enqueue);
            must(cudaMemcpy(result.data(), y, bytes, cudaMemcpyDefault));
            problem->check(problem, result.data(), "cuSPARSE");
            figures_add(figures, PEER, "cuSPARSE", (way + (graph ? ", in a graph" : "")).c_str(), times);
        }
    }

    /* The product works on `near`. Where that is not `home`, the vectors are copied there and back. */
    void try_way(const std::string &way, cusparseSpMVAlg_t algorithm, vectors home, vectors near)
    {
        const double one = 1, zero = 0;
        const auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
        int64_t rows = problem->rows, cols = problem->cols;
        cusparseSpMatDescr_t a = nullptr;
        cusparseDnVecDescr_t x = nullptr, y = nullptr;
        must(cusparseCreateCsr(&a, rows, cols, problem->offsets[rows], offsets, columns, values,
                               CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
        must(cusparseCreateDnVec(&x, cols, near.x, CUDA_R_64F));
        must(cusparseCreateDnVec(&y, rows, near.y, CUDA_R_64F));
        size_t bytes = 0;
        void *scratch = nullptr;
        must(cusparseSpMV_bufferSize(handle, plain, &one, a, x, &zero, y, CUDA_R_64F, algorithm, &bytes));
        must(cudaMalloc(&scratch, bytes + 1));
#if CUSPARSE_VERSION >= 12300
        must(cusparseSpMV_preprocess(handle, plain, &one, a, x, &zero, y, CUDA_R_64F, algorithm, scratch));
#endif
        enter(way, home.y, [&] {
            if (near.x != home.x)
                must(cudaMemcpyAsync(near.x, home.x, cols * sizeof(double), cudaMemcpyDefault, peer.stream));
            must(cusparseSpMV(handle, plain, &one, a, x, &zero, y, CUDA_R_64F, algorithm, scratch));
            if (near.y != home.y)
                must(cudaMemcpyAsync(home.y, near.y, rows * sizeof(double), cudaMemcpyDefault, peer.stream));
        });
        must(cusparseDestroyDnVec(y));
        must(cusparseDestroyDnVec(x));
        must(cusparseDestroySpMat(a));
    }

    vectors make_vectors(bool on_host) const
    {
        return {copy_of(problem->x, problem->cols, on_host),
                copy_of(std::vector<double>(problem->rows).data(), problem->rows, on_host)};
    }

    void run()
    {
        int64_t entries = problem->offsets[problem->rows];
        std::vector<int32_t> narrow(problem->offsets, problem->offsets + problem->rows + 1);
        offsets = copy_of(narrow.data(), narrow.size(), false);
        columns = copy_of(problem->columns, entries, false);
        values = copy_of(problem->values, entries, false);
        vectors device = make_vectors(false), home = problem->on_host ? make_vectors(true) : device;
        must(cudaDeviceSynchronize());
        must(cusparseCreate(&handle));
        must(cusparseSetStream(handle, peer.stream));
        for (cusparseSpMVAlg_t algorithm : {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2}) {
            std::string name = algorithm == CUSPARSE_SPMV_CSR_ALG1 ? "ALG1" : "ALG2";
            try_way(name + (problem->on_host ? ", on pinned vectors" : ""), algorithm, home, home);
            if (!problem->on_host)
                continue;
            try_way(name + ", copying x", algorithm, home, {device.x, home.y});
            try_way(name + ", copying x and y", algorithm, home, device);
        }
        must(cusparseDestroy(handle));
    }
};

} // namespace

void peers_cusparse(struct figures *figures, const struct spmv_problem *problem)
{
    contest{figures, problem}.run();
    must(cudaDeviceReset());
}
