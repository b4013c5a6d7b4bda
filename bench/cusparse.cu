/* The peer of a sparse product: cuSPARSE, with 32-bit indices, preprocessed. */
#include <cusparse.h>

#include <algorithm>

#include "bench/placed.cuh"

static void must(cusparseStatus_t status)
{
    if (status != CUSPARSE_STATUS_SUCCESS)
        throw std::runtime_error(cusparseGetErrorString(status));
}

namespace
{

/* Sliced ELL is left out where padding would make the matrix so many times as large, unless it stays small.
 */
enum { SLICE_ROWS = 32, MOST_PADDING = 3, SMALL_SLICES = 1 << 22 };

constexpr auto NARROW = CUSPARSE_INDEX_32I;
constexpr auto FROM_ZERO = CUSPARSE_INDEX_BASE_ZERO;

struct algorithm {
    const char *name;
    cusparseSpMVAlg_t code;
};

/* The first of each is the faster by cuSPARSE's manual. */
constexpr algorithm CSR_ALGORITHMS[] = {{"ALG1", CUSPARSE_SPMV_CSR_ALG1}, {"ALG2", CUSPARSE_SPMV_CSR_ALG2}},
                    COO_ALGORITHMS[] = {{"COO ALG1", CUSPARSE_SPMV_COO_ALG1},
                                        {"COO ALG2", CUSPARSE_SPMV_COO_ALG2}};

owned<cusparseHandle_t> make_handle(cudaStream_t stream)
{
    cusparseHandle_t made = nullptr;
    must(cusparseCreate(&made));
    owned<cusparseHandle_t> handle(made, cusparseDestroy);
    must(cusparseSetStream(made, stream));
    return handle;
}

/* A slice holds its rows' first entries, then their second ones, and so on. A value is `parts` numbers. */
__global__ void fill_slices(placed_rows csr, const double *values, unsigned rows, unsigned parts,
                            const int32_t *slice_offsets, int32_t *slice_columns, double *slice_values)
{
    unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    size_t to = slice_offsets[row / SLICE_ROWS] + row % SLICE_ROWS;
    for (size_t from = csr.offsets[row], end = csr.offsets[row + 1]; from < end; from++, to += SLICE_ROWS) {
        slice_columns[to] = csr.columns[from];
        for (unsigned part = 0; part < parts; part++)
            slice_values[to * parts + part] = values[from * parts + part];
    }
}

class placed_sparse : public placed_problem
{
    int64_t entries;
    cudaDataType type;
    placed_rows csr;
    int32_t *row_of; /* only for COO */
    void *values;
    placed_vectors operands;

    owned<cusparseDnVecDescr_t> describe_vector(void *data, int64_t length) const
    {
        cusparseDnVecDescr_t vector = nullptr;
        must(cusparseCreateDnVec(&vector, length, data, type));
        return {vector, cusparseDestroyDnVec};
    }

    /* Preprocessing ties a descriptor to one buffer, so each product needs its own. */
    owned<cusparseSpMatDescr_t> describe_matrix() const
    {
        cusparseSpMatDescr_t a = nullptr;
        must(row_of ? cusparseCreateCoo(&a, posed.rows, posed.cols, entries, row_of, csr.columns, values,
                                        NARROW, FROM_ZERO, type)
                    : cusparseCreateCsr(&a, posed.rows, posed.cols, entries, csr.offsets, csr.columns, values,
                                        NARROW, NARROW, FROM_ZERO, type));
        return {a, cusparseDestroySpMat};
    }

    /* Empty if the padding is too much. */
    std::vector<int32_t> slice_offsets() const
    {
        std::vector<int32_t> offsets{0};
        int64_t most = std::clamp<int64_t>(MOST_PADDING * entries, SMALL_SLICES, INT32_MAX);
        for (int64_t first = 0; first < posed.rows; first += SLICE_ROWS) {
            int64_t longest = 0;
            for (int64_t row = first; row < first + SLICE_ROWS && row < posed.rows; row++)
                longest = std::max(longest, posed.offsets[row + 1] - posed.offsets[row]);
            int64_t end = offsets.back() + longest * SLICE_ROWS;
            if (end > most)
                return {};
            offsets.push_back(end);
        }
        return offsets;
    }

    owned<cusparseSpMatDescr_t> slice(const std::vector<int32_t> &host_offsets) const
    {
        size_t padded = host_offsets.back(), size = problem_element_size(&posed);
        auto *offsets =
            static_cast<int32_t *>(place_bytes(host_offsets.data(), host_offsets.size() * sizeof(int32_t)));
        auto *columns = static_cast<int32_t *>(place_bytes(nullptr, padded * sizeof(int32_t)));
        auto *sliced = static_cast<double *>(place_bytes(nullptr, padded * size));
        /* Padding has the column -1. */
        must(cudaMemset(columns, 0xff, padded * sizeof(int32_t)));
        must(cudaMemset(sliced, 0, padded * size));
        fill_slices<<<blocks_for(posed.rows), BLOCK_THREADS>>>(
            csr, static_cast<double *>(values), posed.rows, size / sizeof(double), offsets, columns, sliced);
        must(cudaGetLastError());
        must(cudaDeviceSynchronize());
        cusparseSpMatDescr_t a = nullptr;
        must(cusparseCreateSlicedEll(&a, posed.rows, posed.cols, entries, padded, SLICE_ROWS, offsets,
                                     columns, sliced, NARROW, NARROW, FROM_ZERO, type));
        return {a, cusparseDestroySpMat};
    }

    action product(const owned<cusparseHandle_t> &handle, const owned<cusparseSpMatDescr_t> &a,
                   cusparseSpMVAlg_t algorithm, vectors near) const
    {
        /* A real product reads only the first part. */
        static const cuDoubleComplex one{1, 0}, zero{0, 0};
        const auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
        cudaStream_t stream = nullptr;
        must(cusparseGetStream(handle.get(), &stream));
        owned<cusparseDnVecDescr_t> x = describe_vector(near.x, posed.cols),
                                    y = describe_vector(near.y, posed.rows);
        size_t bytes = 0;
        must(cusparseSpMV_bufferSize(handle.get(), plain, &one, a.get(), x.get(), &zero, y.get(), type,
                                     algorithm, &bytes));
        void *scratch = place_bytes(nullptr, bytes + 1);
#if CUSPARSE_VERSION >= 12300
        cusparseStatus_t status = cusparseSpMV_preprocess(handle.get(), plain, &one, a.get(), x.get(), &zero,
                                                          y.get(), type, algorithm, scratch);
        /* The step is optional, and a format may have none. */
        if (status != CUSPARSE_STATUS_NOT_SUPPORTED)
            must(status);
#endif
        auto multiply = [handle, a, x, y, plain, algorithm, scratch, type = type] {
            must(cusparseSpMV(handle.get(), plain, &one, a.get(), x.get(), &zero, y.get(), type, algorithm,
                              scratch));
        };
        return operands.around(multiply, near, stream);
    }

  public:
    explicit placed_sparse(const problem &posed)
        : placed_problem(posed, "cuSPARSE"), entries(posed.offsets[posed.rows]),
          type(posed.element == LK_C128 ? CUDA_C_64F : CUDA_R_64F), csr(posed),
          row_of(posed.format == LK_FORMAT_COO ? csr.expand(posed) : nullptr),
          values(place_bytes(posed.values, entries * problem_element_size(&posed))), operands(posed)
    {
        answer = operands.home.y;
    }

    std::vector<way> all_ways(cudaStream_t stream, bool may_copy) override
    {
        owned<cusparseHandle_t> handle = make_handle(stream);
        std::vector<way> ways;
        for (const algorithm &algorithm : row_of ? COO_ALGORITHMS : CSR_ALGORITHMS)
            for (const auto &choice : operands.choices(may_copy))
                add_ways(ways, algorithm.name + choice.first, stream,
                         [&] { return product(handle, describe_matrix(), algorithm.code, choice.second); });
        return ways;
    }

    std::vector<way> asides(cudaStream_t stream) override
    {
        std::vector<way> ways;
        std::vector<int32_t> offsets = row_of || posed.on_host ? std::vector<int32_t>() : slice_offsets();
        if (!offsets.empty())
            add_ways(ways, "sliced ELL", stream, [&] {
                return product(make_handle(stream), slice(offsets), CUSPARSE_SPMV_SELL_ALG1, operands.home);
            });
        return ways;
    }

    sparse_products bare_products(cudaStream_t stream, bool sliced_too) const
    {
        owned<cusparseHandle_t> handle = make_handle(stream);
        std::vector<way> ways;
        auto add = [&](const algorithm &algorithm, const owned<cusparseSpMatDescr_t> &a) {
            attempt(algorithm.name, [&] {
                ways.push_back({algorithm.name, stream, product(handle, a, algorithm.code, operands.home)});
            });
        };
        for (const algorithm &algorithm : CSR_ALGORITHMS)
            add(algorithm, describe_matrix());
        std::vector<int32_t> offsets = sliced_too ? slice_offsets() : std::vector<int32_t>();
        if (!offsets.empty())
            add({"sliced ELL", CUSPARSE_SPMV_SELL_ALG1}, slice(offsets));
        return {operands.home, ways};
    }

    batch as_neighbour(cudaStream_t stream) override
    {
        const algorithm *faster = row_of ? COO_ALGORITHMS : CSR_ALGORITHMS;
        return {1, product(make_handle(stream), describe_matrix(), faster->code, operands.home)};
    }
};

} // namespace

std::shared_ptr<placed_problem> place_sparse(const problem &posed)
{
    return std::make_shared<placed_sparse>(posed);
}

sparse_products prepare_products(const problem &posed, cudaStream_t stream, bool sliced_too)
{
    placed_sparse placed(posed);
    /* The stream does not wait for the uploads. */
    must(cudaDeviceSynchronize());
    return placed.bare_products(stream, sliced_too);
}
