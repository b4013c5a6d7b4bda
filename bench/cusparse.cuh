/* SpMV by cuSPARSE's CSR algorithms, with 32-bit indices, preprocessed. */
#ifndef BENCH_CUSPARSE_CUH
#define BENCH_CUSPARSE_CUH

#include <cusparse.h>

#include "bench/peer.cuh"

struct vectors {
    double *x, *y;
};

/* A problem in memory that the card reaches, until the device is reset. */
struct placed_problem {
    const spmv_problem *problem;
    int32_t *offsets, *columns;
    double *values;
    vectors device, home; /* the same, unless the problem's are on the host */

    explicit placed_problem(const spmv_problem *problem);

    /* These set cuSPARSE up in the current context. What they return must not outlive it, or the stream. */
    action fastest_on_device(cudaStream_t stream) const;
    std::vector<way> all_ways(cudaStream_t stream, bool may_copy = true) const;
};

#endif
