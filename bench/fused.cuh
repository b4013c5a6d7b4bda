/* The vector work of conjugate gradients, in three kernels an iteration. Sums add to what they find. */
#ifndef BENCH_FUSED_CUH
#define BENCH_FUSED_CUH

#include <cub/block/block_reduce.cuh>

#include "bench/placed.cuh"

struct iteration {
    unsigned rows;
    double *x, *r, *p, *q;
    double *pq, *rho; /* this iteration's; the next one's follow them */
};

template <typename Work> __device__ void each_row(unsigned rows, Work work)
{
    for (unsigned i = blockIdx.x * BLOCK_THREADS + threadIdx.x; i < rows; i += gridDim.x * BLOCK_THREADS)
        work(i);
}

template <typename Term> __device__ void add_rows(unsigned rows, double *sum, Term term)
{
    using reduction = cub::BlockReduce<double, BLOCK_THREADS>;
    __shared__ reduction::TempStorage storage;
    double part = 0;
    each_row(rows, [&](unsigned i) { part += term(i); });
    part = reduction(storage).Sum(part);
    if (threadIdx.x == 0)
        atomicAdd(sum, part);
}

static __global__ void find_pq(iteration now)
{
    add_rows(now.rows, now.pq, [&](unsigned i) { return now.p[i] * now.q[i]; });
}

static __global__ void move_r(iteration now)
{
    double alpha = now.rho[0] / *now.pq;
    add_rows(now.rows, &now.rho[1], [&](unsigned i) {
        double r = now.r[i] -= alpha * now.q[i];
        return r * r;
    });
}

static __global__ void move_x_and_p(iteration now)
{
    double alpha = now.rho[0] / *now.pq, beta = now.rho[1] / now.rho[0];
    each_row(now.rows, [&](unsigned i) {
        double p = now.p[i], r = now.r[i];
        now.x[i] += alpha * p;
        now.p[i] = r + beta * p;
    });
}

#endif
