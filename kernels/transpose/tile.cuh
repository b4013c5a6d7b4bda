#ifndef KERNELS_TRANSPOSE_TILE_CUH
#define KERNELS_TRANSPOSE_TILE_CUH

#include "kernels/transpose/step.h"
#include "kernels/worker/block.cuh"

/* A patch as it lies in device memory: lines of neighbouring elements. In the arena either may be apart. */
struct patch_lines {
    uint32_t count, length, length_bits;
    uint32_t far_pitch, near_pitch, near_stride;
};

/* Neighbouring threads take neighbouring elements, and keep their place from line to line. */
template <typename T, typename Move> PORTABLE void patch_sweep(patch_lines lines, T *far, T *near, Move move)
{
    uint32_t bits = min(lines.length_bits, BLOCK_THREAD_BITS), thread = thread_index();
    uint32_t first = thread >> bits, leap = BLOCK_THREADS >> bits;
    NO_UNROLL
    for (uint32_t at = thread - (first << bits); at < lines.length; at += BLOCK_THREADS) {
        T *there = far + uint64_t{first} * lines.far_pitch + at;
        T *here = near + (first * lines.near_pitch + at * lines.near_stride);
        UNROLL_4
        for (uint32_t left = (lines.count + leap - 1 - first) >> (BLOCK_THREAD_BITS - bits); left; left--) {
            move(global<T>(there), here);
            there += uint64_t{leap} * lines.far_pitch;
            here += leap * lines.near_pitch;
        }
    }
}

template <typename T> PORTABLE void patch_turn(const transpose_params *transpose, patch patch, void *arena)
{
    patch_sweep({patch.rows, patch.cols, transpose->width_bits, transpose->cols, transpose->pitch, 1},
                global_at<T>(transpose->x, patch.in_x), static_cast<T *>(arena), [](T *there, T *here) {
                    if constexpr (sizeof(T) == 1)
                        *here = *there;
                    else
                        __pipeline_memcpy_async(here, there, sizeof(T));
                });
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    patch_sweep({patch.cols, patch.rows, transpose->height_bits, transpose->rows, 1, transpose->pitch},
                global_at<T>(transpose->y, patch.in_y), static_cast<T *>(arena),
                [](T *there, T *here) { *there = *here; });
}

PORTABLE void transpose_tile(const void *params, uint32_t, uint32_t tile, void *arena)
{
    auto *transpose = static_cast<const transpose_params *>(params);
    patch patch = transpose_patch(transpose, tile);
    if (transpose->element_bytes == 1)
        patch_turn<uint8_t>(transpose, patch, arena);
    else if (transpose->element_bytes == 4)
        patch_turn<uint32_t>(transpose, patch, arena);
    else if (transpose->element_bytes == 8)
        patch_turn<uint2>(transpose, patch, arena);
    else
        patch_turn<uint4>(transpose, patch, arena);
}

#endif
