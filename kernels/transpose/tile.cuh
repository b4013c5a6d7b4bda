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

template <typename T> PORTABLE void patch_fetch(const transpose_params *transpose, uint32_t number, T *room)
{
    patch patch = transpose_patch(transpose, number);
    patch_sweep({patch.rows, patch.cols, transpose->width_bits, transpose->cols, transpose->pitch, 1},
                global_at<T>(transpose->x, patch.in_x), room, [](T *there, T *here) {
                    if constexpr (sizeof(T) == 1)
                        *here = *there;
                    else
                        __pipeline_memcpy_async(here, there, sizeof(T));
                });
}

template <typename T> PORTABLE void patch_put(const transpose_params *transpose, uint32_t number, T *room)
{
    patch patch = transpose_patch(transpose, number);
    patch_sweep({patch.cols, patch.rows, transpose->height_bits, transpose->rows, 1, transpose->pitch},
                global_at<T>(transpose->y, patch.in_y), room, [](T *there, T *here) { *there = *here; });
}

template <typename T>
PORTABLE void patches_turn(const transpose_params *transpose, uint32_t tile, void *arena)
{
    constexpr unsigned AHEAD = TRANSPOSE_ROOMS - 1;
    uint32_t first = tile * transpose->together, count = min(transpose->patches - first, transpose->together);
    uint32_t size = transpose->pitch << transpose->height_bits;
    auto *rooms = static_cast<T *>(arena);
    NO_UNROLL
    for (uint32_t i = 0; i < count + AHEAD; i++) {
        /* This also frees the room of the patch that left last. */
        if (i >= AHEAD) {
            __pipeline_wait_prior(AHEAD - 1);
            __syncthreads();
        }
        if (i < count)
            patch_fetch(transpose, first + i, rooms + i % TRANSPOSE_ROOMS * size);
        __pipeline_commit();
        if (i >= AHEAD)
            patch_put(transpose, first + i - AHEAD, rooms + (i - AHEAD) % TRANSPOSE_ROOMS * size);
    }
}

PORTABLE void transpose_tile(const void *params, uint32_t, uint32_t tile, void *arena)
{
    auto *transpose = static_cast<const transpose_params *>(params);
    if (transpose->element_bytes == 1)
        patches_turn<uint8_t>(transpose, tile, arena);
    else if (transpose->element_bytes == 4)
        patches_turn<uint32_t>(transpose, tile, arena);
    else if (transpose->element_bytes == 8)
        patches_turn<uint2>(transpose, tile, arena);
    else
        patches_turn<uint4>(transpose, tile, arena);
}

#endif
