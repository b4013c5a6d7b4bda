#ifndef KERNELS_TRANSPOSE_TILE_CUH
#define KERNELS_TRANSPOSE_TILE_CUH

#include "kernels/transpose/step.h"
#include "kernels/worker/team.h"

/* A patch as it lies in device memory: lines of neighbouring cells. In the arena either may be apart. */
struct patch_lines {
    uint32_t count, length, length_bits;
    uint32_t far_pitch, near_pitch, near_stride;
    uint32_t first_thread; /* 0 or half way: a patch may have cells for only half of them */
};

/* Neighbouring threads take neighbouring cells, and keep their place from line to line. */
template <unsigned SIDE, typename T, typename Move>
PORTABLE void patch_sweep(patch_lines lines, T *far, T *near, Move move)
{
    constexpr unsigned AT_ONCE = SIDE == 1 ? 4 : 1;
    uint32_t bits = min(lines.length_bits, BLOCK_THREAD_BITS), thread = thread_index() ^ lines.first_thread;
    uint32_t first = thread >> bits, leap = BLOCK_THREADS >> bits;
    NO_UNROLL
    for (uint32_t at = thread - (first << bits); at < lines.length; at += BLOCK_THREADS) {
        T *there = far + uint64_t{first} * SIDE * lines.far_pitch + at;
        T *here = near + (first * lines.near_pitch + at * lines.near_stride);
#pragma unroll AT_ONCE
        for (uint32_t left = (lines.count + leap - 1 - first) >> (BLOCK_THREAD_BITS - bits); left; left--) {
            move(global<T>(there), here, lines.far_pitch);
            there += uint64_t{leap} * SIDE * lines.far_pitch;
            here += leap * lines.near_pitch;
        }
    }
}

template <typename Row, unsigned SIDE> PORTABLE Row cell_column(const Row (&rows)[SIDE], unsigned column)
{
    if constexpr (SIDE == 1) {
        return rows[0];
    } else {
        constexpr unsigned WORDS = 4 / SIDE; /* in an element */
        auto word = [&](unsigned i) {
            return reinterpret_cast<const uint32_t *>(&rows[i / WORDS])[column * WORDS + i % WORDS];
        };
        return {word(0), word(1), word(2), word(3)};
    }
}

/* `Row` is one of a cell. A room has a plane for each, so that a warp meets all banks both ways. */
template <typename Row, unsigned SIDE>
PORTABLE void patch_fetch(const transpose_params *transpose, uint32_t number, Row *room, uint32_t plane)
{
    patch patch = transpose_patch(transpose, number, SIDE);
    patch_sweep<SIDE>(
        {patch.rows, patch.cols, transpose->width_bits, transpose->cols, transpose->pitch, 1, 0},
        global_at<Row>(transpose->x, patch.in_x), room, [plane](Row *there, Row *here, uint64_t pitch) {
            UNROLL
            for (unsigned i = 0; i < SIDE; i++) {
                if constexpr (sizeof(Row) == 1)
                    *here = *there;
                else
                    __pipeline_memcpy_async(here + i * plane, there + i * pitch, sizeof(Row));
            }
        });
}

/* Asks for a patch, if there is such a one, to be brought into the L2 cache. Of long rows it takes the start.
 */
template <typename Row, unsigned SIDE>
PORTABLE void patch_announce(const transpose_params *transpose, uint32_t number)
{
    constexpr unsigned ROW_LINES = 8;
    if (number >= transpose->patches)
        return;
    patch patch = transpose_patch(transpose, number, SIDE);
    uint32_t row = thread_index() / ROW_LINES, col = thread_index() % ROW_LINES * (CACHE_LINE / sizeof(Row));
    if (row < patch.rows * SIDE && col < patch.cols)
        fetch_later(global_at<Row>(transpose->x, patch.in_x + uint64_t{row} * transpose->cols + col));
}

template <typename Row, unsigned SIDE>
PORTABLE void patch_put(const transpose_params *transpose, uint32_t number, Row *room, uint32_t plane)
{
    patch patch = transpose_patch(transpose, number, SIDE);
    patch_sweep<SIDE>({patch.cols, patch.rows, transpose->height_bits, transpose->rows, 1, transpose->pitch,
                       BLOCK_THREADS / 2},
                      global_at<Row>(transpose->y, patch.in_y), room,
                      [plane](Row *there, Row *here, uint64_t pitch) {
                          Row rows[SIDE];
                          UNROLL
                          for (unsigned i = 0; i < SIDE; i++)
                              rows[i] = here[i * plane];
                          UNROLL
                          for (unsigned i = 0; i < SIDE; i++)
                              there[i * pitch] = cell_column(rows, i);
                      });
}

template <typename Row, unsigned SIDE>
PORTABLE void patches_turn(const transpose_params *transpose, uint32_t tile, void *arena)
{
    constexpr unsigned AHEAD = TRANSPOSE_ROOMS - 1;
    auto [first, count] = transpose_patches(transpose, tile);
    uint32_t plane = transpose->pitch << transpose->height_bits, size = SIDE * plane;
    auto *rooms = static_cast<Row *>(arena);
    NO_UNROLL
    for (uint32_t i = 0; i < count + AHEAD; i++) {
        /* This also frees the room of the patch that left last. */
        if (i >= AHEAD) {
            __pipeline_wait_prior(AHEAD - 1);
            __syncthreads();
        }
        if (i < count)
            patch_fetch<Row, SIDE>(transpose, first + i * TRANSPOSE_ABREAST,
                                   rooms + i % TRANSPOSE_ROOMS * size, plane);
        else if (SIDE > 1) /* between tiles a worker has no loads under way, so this starts a later tile's */
            patch_announce<Row, SIDE>(transpose,
                                      transpose_patches(transpose, tile + TRANSPOSE_ABREAST).first +
                                          (i - count) * TRANSPOSE_ABREAST);
        __pipeline_commit();
        if (i >= AHEAD)
            patch_put<Row, SIDE>(transpose, first + (i - AHEAD) * TRANSPOSE_ABREAST,
                                 rooms + (i - AHEAD) % TRANSPOSE_ROOMS * size, plane);
    }
}

PORTABLE void transpose_tile(const void *params, uint32_t, uint32_t tile, void *arena)
{
    auto *transpose = static_cast<const transpose_params *>(params);
    if (transpose->side == 4)
        patches_turn<uint4, 4>(transpose, tile, arena);
    else if (transpose->side == 2)
        patches_turn<uint4, 2>(transpose, tile, arena);
    else if (transpose->element_bytes == 1)
        patches_turn<uint8_t, 1>(transpose, tile, arena);
    else if (transpose->element_bytes == 4)
        patches_turn<uint32_t, 1>(transpose, tile, arena);
    else if (transpose->element_bytes == 8)
        patches_turn<uint64_t, 1>(transpose, tile, arena);
    else
        patches_turn<uint4, 1>(transpose, tile, arena);
}

#endif
