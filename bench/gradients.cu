/* The peer of conjugate gradients: cuSPARSE and cuBLAS, with scalars on the device and no test of
 * convergence. */
#include <algorithm>

#include "bench/cublas.cuh"
#include "bench/fused.cuh"

namespace
{

struct factors {
    double one, alpha, minus_alpha, beta;
};

__global__ void find_alpha(iteration now, factors *found)
{
    found->alpha = now.rho[0] / *now.pq;
    found->minus_alpha = -found->alpha;
}

__global__ void find_beta(iteration now, factors *found)
{
    found->beta = now.rho[1] / now.rho[0];
}

owned<cublasHandle_t> make_device_cublas(cudaStream_t stream)
{
    owned<cublasHandle_t> handle = make_cublas(stream);
    must(cublasSetPointerMode(handle.get(), CUBLAS_POINTER_MODE_DEVICE));
    return handle;
}

/* What follows the product in an iteration. */
using vector_work = std::function<void(const iteration &)>;

class placed_system : public placed_problem
{
    int rows = posed.rows;
    size_t bytes = rows * sizeof(double), sums_bytes = (2 * posed.steps + 1) * sizeof(double);
    double *b = place(posed.x, bytes), *x = place(nullptr, bytes), *r = place(nullptr, bytes);
    double *sums = place(nullptr, sums_bytes); /* each iteration's pq, and then each rho */
    factors *factor = nullptr;
    owned_stream branch = make_stream();
    owned<cublasHandle_t> branch_blas = make_device_cublas(branch.get());
    owned<cudaEvent_t> junction = make_event();

    static double *place(const void *data, size_t bytes)
    {
        return static_cast<double *>(place_bytes(data, bytes));
    }

    /* p = r + beta p. geam works in tiles of a matrix, so it gets the vectors as nearly square ones. */
    void move_p(cublasHandle_t blas, double *p, bool by_geam) const
    {
        if (!by_geam) {
            must(cublasDscal(blas, rows, &factor->beta, p, 1));
            must(cublasDaxpy(blas, rows, &factor->one, r, 1, p, 1));
            return;
        }
        int m = rows, n = 1;
        for (; m % 2 == 0 && m > 2 * n; m /= 2)
            n *= 2;
        must(
            cublasDgeam(blas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, &factor->one, r, m, &factor->beta, p, m, p, m));
    }

    /* Nothing needs x, so on a branch it can move while r does. */
    vector_work by_cublas(const owned<cublasHandle_t> &handle, cudaStream_t stream, bool by_geam,
                          bool forks) const
    {
        return [this, handle, stream, by_geam, forks](const iteration &now) {
            cublasHandle_t blas = handle.get();
            must(cublasDdot(blas, rows, now.p, 1, now.q, 1, now.pq));
            find_alpha<<<1, 1, 0, stream>>>(now, factor);
            if (forks)
                follow(branch.get(), stream, junction.get());
            must(cublasDaxpy(forks ? branch_blas.get() : blas, rows, &factor->alpha, now.p, 1, x, 1));
            must(cublasDaxpy(blas, rows, &factor->minus_alpha, now.q, 1, r, 1));
            must(cublasDdot(blas, rows, r, 1, r, 1, &now.rho[1]));
            find_beta<<<1, 1, 0, stream>>>(now, factor);
            if (forks)
                follow(stream, branch.get(), junction.get());
            move_p(blas, now.p, by_geam);
        };
    }

    vector_work fused(cudaStream_t stream) const
    {
        return [this, stream, blocks = std::min(blocks_for(rows), full_grid())](const iteration &now) {
            if (now.pq == sums) {
                must(cudaMemsetAsync(now.pq, 0, posed.steps * sizeof(double), stream));
                must(cudaMemsetAsync(&now.rho[1], 0, posed.steps * sizeof(double), stream));
            }
            for (auto kernel : {find_pq, move_r, move_x_and_p})
                kernel<<<blocks, BLOCK_THREADS, 0, stream>>>(now);
        };
    }

    action solve(const owned<cublasHandle_t> &blas, const way &product, vectors near,
                 const vector_work &rest) const
    {
        auto *p = static_cast<double *>(near.x), *q = static_cast<double *>(near.y);
        return [this, blas, product, p, q, rest] {
            iteration now{static_cast<unsigned>(rows), x, r, p, q, sums, sums + posed.steps};
            must(cudaMemsetAsync(x, 0, bytes, product.stream));
            must(cublasDcopy(blas.get(), rows, b, 1, r, 1));
            must(cublasDcopy(blas.get(), rows, b, 1, p, 1));
            must(cublasDdot(blas.get(), rows, b, 1, b, 1, now.rho));
            for (unsigned step = 0; step < posed.steps; step++, now.pq++, now.rho++) {
                product.enqueue();
                rest(now);
            }
            must(cudaGetLastError());
        };
    }

  public:
    explicit placed_system(const problem &posed) : placed_problem(posed, "cuSPARSE and cuBLAS")
    {
        const factors first{1, 0, 0, 0};
        factor = static_cast<factors *>(place_bytes(&first, sizeof first));
        answer = x;
    }

    std::vector<way> all_ways(cudaStream_t stream, bool) override
    {
        owned<cublasHandle_t> blas = make_device_cublas(stream);
        sparse_products products = prepare_products(posed, stream, false);
        std::vector<way> ways;
        for (const way &product : products.ways)
            for (bool by_geam : {false, true})
                for (bool forks : {false, true})
                    add_ways(ways,
                             product.name + (by_geam ? ", geam" : ", scal and axpy") +
                                 (forks ? ", x on a branch" : ""),
                             stream, [&] {
                                 return solve(blas, product, products.operands,
                                              by_cublas(blas, stream, by_geam, forks));
                             });
        return ways;
    }

    std::vector<way> asides(cudaStream_t stream) override
    {
        owned<cublasHandle_t> blas = make_device_cublas(stream);
        sparse_products products = prepare_products(posed, stream, true);
        std::vector<way> ways;
        for (const way &product : products.ways)
            add_ways(ways, product.name + ", with fused kernels for cuBLAS", stream,
                     [&] { return solve(blas, product, products.operands, fused(stream)); });
        return ways;
    }
};

} // namespace

std::shared_ptr<placed_problem> place_system(const problem &posed)
{
    return std::make_shared<placed_system>(posed);
}
