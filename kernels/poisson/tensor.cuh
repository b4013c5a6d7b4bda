/* The dense product of typed/dense.h on FP64 tensor cores, which cards have from sm_80. */
#ifndef KERNELS_POISSON_TENSOR_CUH
#define KERNELS_POISSON_TENSOR_CUH

#include "kernels/poisson/stage.h"
#include "kernels/worker/block.cuh"

PORTABLE bool tensor_multiply(const stage *, uint32_t, uint32_t, const float *)
{
    return false;
}

/* Adds the product of an 8x4 and a 4x8 matrix. A lane has one element of each, and two of the sum. */
PORTABLE void multiply_add(double *sums, double left, double right)
{
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(sums[0]), "+d"(sums[1])
        : "d"(left), "d"(right));
}

/* A warp takes DENSE_OUTPUTS outputs of DENSE_LINES lines. Columns past the last line give sums that nobody
 * stores. */
PORTABLE bool tensor_multiply([[maybe_unused]] const stage *stage, [[maybe_unused]] uint32_t first_line,
                              [[maybe_unused]] uint32_t lines, [[maybe_unused]] const double *work)
{
#if __CUDA_ARCH__ >= 800
    constexpr unsigned SIDE = 8, DEPTH = 4, BLOCKS = DENSE_LINES / SIDE;
    const transform *transform = &stage->transform;
    uint32_t size = transform->size, width = transform->width.value;
    uint32_t major = lane_index() / DEPTH, minor = lane_index() % DEPTH;
    NO_UNROLL
    for (uint32_t k = warp_index() * SIDE + major, line = 0;; k += BLOCK_WARPS * SIDE) {
        for (; k >= size; k -= size)
            line += DENSE_LINES;
        if (line >= lines)
            return true;
        const double *weights = global<const double>(transform->in.weights) + (minor * size + k);
        const double *values = work + (minor * width + line + major);
        double sums[BLOCKS][2] = {};
#pragma unroll 8
        for (uint32_t j = 0; j < size; j += DEPTH) {
            double weight = weights[j * size];
            UNROLL
            for (unsigned block = 0; block < BLOCKS; block++)
                multiply_add(sums[block], weight, values[j * width + block * SIDE]);
        }
        UNROLL
        for (unsigned i = 0; i < 2 * BLOCKS; i++) {
            uint32_t to = line + i / 2 * SIDE + 2 * minor + i % 2;
            if (to < lines && k < stage->lines.length)
                global<double>(
                    stage->lines.data)[line_start(&stage->lines, first_line + to) + k * stage->lines.stride] =
                    sums[i / 2][i % 2];
        }
    }
#else
    return false;
#endif
}

#endif
