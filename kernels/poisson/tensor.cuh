/* The products of typed/dense.h and typed/plane.h on FP64 tensor cores, which cards have from sm_80. */
#ifndef KERNELS_POISSON_TENSOR_CUH
#define KERNELS_POISSON_TENSOR_CUH

#include "kernels/poisson/stage.h"
#include "kernels/worker/turn.h"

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
    uint32_t major = team_member() % WARP_THREADS / DEPTH, minor = team_member() % WARP_THREADS % DEPTH;
    NO_UNROLL
    for (uint32_t k = team_member() / WARP_THREADS * SIDE + major, line = 0;; k += BLOCK_WARPS * SIDE) {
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
                global<double>(transform->to.data)[line_start(&transform->to, first_line + to) +
                                                   k * stage->lines.stride] = sums[i / 2][i % 2];
        }
    }
#else
    return false;
#endif
}

/* The same for 16x8 and 8x8, which from sm_90 is twice as fast. */
PORTABLE void multiply_add_large([[maybe_unused]] double *sums, [[maybe_unused]] const double *left,
                                 [[maybe_unused]] const double *right)
{
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, "
        "%1, %2, %3};"
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
        : "d"(left[0]), "d"(left[1]), "d"(left[2]), "d"(left[3]), "d"(right[0]), "d"(right[1]));
#elif __CUDA_ARCH__ >= 800
    UNROLL
    for (unsigned i = 0; i < 4; i++)
        multiply_add(sums + i % 2 * 2, left[i], right[i / 2]);
#endif
}

/* Which of eight outputs a column of the product is. In this order neither loads nor stores share a bank. */
PORTABLE uint32_t output_of_column(uint32_t column)
{
    return 0x57463120 >> 4 * column & 7;
}

/* A warp gives 16 outputs of 16 lines. With strides that are constants, an address is a register and an
 * offset. */
template <bool ALONG_ROWS, bool INVERSE, bool WITH_GAINS = false>
PORTABLE void plane_product(const stage *stage, const product *product, plane_arena *arena, turn turn)
{
    constexpr unsigned SIDE = 8, DEPTH = 4, BLOCK = 2 * SIDE, GROUPS = PLANE_SIDE / BLOCK;
    constexpr unsigned POINT = ALONG_ROWS ? 1 : PLANE_PITCH, LINE = ALONG_ROWS ? PLANE_PITCH : 1;
    constexpr unsigned IN = INVERSE ? MODE_PITCH : 1, OUT = INVERSE ? 1 : MODE_PITCH;
    uint32_t warp = turn.item / WARP_THREADS, major = turn.item % WARP_THREADS / DEPTH,
             minor = turn.item % DEPTH;
    uint32_t line = warp % GROUPS * BLOCK + major, first = warp / GROUPS * BLOCK, half = first & PLANE_HALF;
    const double *in = anew(arena->values[product->from] + (line * LINE + (half + minor) * POINT));
    const double *matrix = anew(arena->modes[product->modes].of[half] +
                                (minor * IN + (first - half + output_of_column(major)) * OUT));
    double *out[2], gains[2][4];
    UNROLL
    for (unsigned i = 0; i < 2; i++) {
        uint32_t output = first + output_of_column(2 * minor + i);
        out[i] = anew(arena->values[!product->from] + (line * LINE + output * POINT));
        UNROLL
        for (unsigned j = 0; WITH_GAINS && j < 4; j++)
            gains[j / 2][j % 2 * 2 + i] =
                global<const plane_gains>(plane_gains_of(&stage->plane, &stage->lines, stage->tile))
                    ->of[output + j / 2 * SIDE][line + j % 2 * SIDE];
    }
    uint32_t length = product->length;
    (void)turn_await(turn);
    double sums[2][4] = {};
#pragma unroll WITH_GAINS ? 1 : 2
    for (uint32_t done = 0; done < PLANE_HALF && done < length;
         done += SIDE, in += SIDE * POINT, matrix += SIDE * IN) {
        double values[] = {in[0], in[SIDE * LINE], in[DEPTH * POINT], in[DEPTH * POINT + SIDE * LINE]};
        UNROLL
        for (unsigned block = 0; block < 2; block++) {
            double weights[] = {matrix[block * SIDE * OUT], matrix[block * SIDE * OUT + DEPTH * IN]};
            multiply_add_large(sums[block], values, weights);
        }
    }
    if (WITH_GAINS && turn.item == 0)
        arena->values[0][PLANE_CORNER] = sums[0][0];
    UNROLL
    for (unsigned i = 0; i < 8; i++)
        out[i % 2][i / 4 * SIDE * POINT + i / 2 % 2 * SIDE * LINE] =
            WITH_GAINS ? sums[i / 4][i % 4] * gains[i / 4][i % 4] : sums[i / 4][i % 4];
}

PORTABLE void plane_multiply(const stage *stage, plane_arena *arena, turn turn)
{
    const product *product = &stage->plane.products[turn.share->tag];
    if (product->with_gains)
        plane_product<false, false, true>(stage, product, arena, turn);
    else if (product->along_rows)
        (product->inverse ? plane_product<true, true>(stage, product, arena, turn)
                          : plane_product<true, false>(stage, product, arena, turn));
    else
        (product->inverse ? plane_product<false, true>(stage, product, arena, turn)
                          : plane_product<false, false>(stage, product, arena, turn));
}

#endif
