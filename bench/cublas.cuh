/* What the peers that use cuBLAS share. */
#ifndef BENCH_CUBLAS_CUH
#define BENCH_CUBLAS_CUH

#include <cublas_v2.h>

#include "bench/placed.cuh"

inline void must(cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        throw std::runtime_error(cublasGetStatusString(status));
}

inline owned<cublasHandle_t> make_cublas(cudaStream_t stream)
{
    /* What the manual recommends for Hopper. Without a workspace, a graph would allocate one each time. */
    constexpr size_t WORKSPACE_BYTES = 32 << 20;
    cublasHandle_t made = nullptr;
    must(cublasCreate(&made));
    owned<cublasHandle_t> handle(made, cublasDestroy);
    /* In this order, since setting the stream drops the workspace. */
    must(cublasSetStream(made, stream));
    must(cublasSetWorkspace(made, place_bytes(nullptr, WORKSPACE_BYTES), WORKSPACE_BYTES));
    return handle;
}

#endif
