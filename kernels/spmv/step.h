/*
 * spmv: y = alpha A x + beta y, over a matrix that was cut into chunks when it was loaded.
 *
 * A chunk is a run of whole rows, or a piece of one row that is too long for a chunk. A tile multiplies
 * one. The pieces of split rows leave partial sums, which a later phase adds up.
 */
#ifndef KERNELS_SPMV_STEP_H
#define KERNELS_SPMV_STEP_H

#include "kernels/worker/step.h"

enum {
    /* A chunk's products and the ends of its rows fill a GPU worker's arena. */
    CHUNK_ENTRIES = 7 * 1024,
    CHUNK_ROWS = 2048,
    /*
     * A chunk whose rows are all this short needs no arena for its products, so it may be larger. With 4,096
     * rows a worker would be recalled 3 us later and a large product be 1% faster; with 2,048, 3 us and 9%
     * the other way.
     */
    SHORT_ROW = 7, /* a longer one's loads do not all fit in a GPU thread's registers */
    SHORT_CHUNK_ENTRIES = 24 * 1024,
    SHORT_CHUNK_ROWS = 3072,
    /* A window is read from a multiple of so many columns, so that it crosses PCIe in whole cache lines. */
    WINDOW_ALIGN = 32,
    MOST_WINDOW = CHUNK_ENTRIES - WINDOW_ALIGN,
    SPLITS_IN_TILE = 32,
    FETCH_TILE_BYTES = 16 * 1024,
};

struct chunk {
    alignas(16) uint64_t first_entry;
    uint32_t entries;
    uint32_t rows;              /* 0 for a piece */
    uint32_t first_row;         /* for a piece, the index of its partial sum */
    uint32_t first_col, window; /* its columns lie in a window of so many */
    uint16_t lanes_log2;        /* of the GPU threads that sum one row */
    bool short_rows;
};

struct split_row {
    uint32_t row, first_partial, partials;
};

/* A matrix as workers see it. */
struct csr_layout {
    const void *values;
    const int32_t *columns;
    const uint16_t *row_ends; /* counted from the first entry of the row's chunk */
    const struct chunk *chunks;
    const struct split_row *splits;
    uint32_t chunk_count, split_count;
    bool single;
};

/* A step begins with SPMV_FETCH only if it has `far_x`, and has SPMV_SUM only if rows are split. */
enum spmv_stage { SPMV_FETCH, SPMV_MULTIPLY, SPMV_SUM };

struct spmv_params {
    struct csr_layout a;
    double alpha, beta;
    void *x, *y, *partials;
    /* Gathering across PCIe is slow. Either each chunk reads its window of x in one sweep, or the first phase
     * fetches all of `far_x` into `x`. */
    bool windowed;
    const char *far_x;
    uint64_t x_bytes;
};

PORTABLE enum spmv_stage spmv_stage(const struct spmv_params *spmv, uint32_t phase)
{
    return (enum spmv_stage)(phase + (spmv->far_x ? SPMV_FETCH : SPMV_MULTIPLY));
}

PORTABLE uint32_t spmv_tiles(const struct spmv_params *spmv, uint32_t phase)
{
    switch (spmv_stage(spmv, phase)) {
    case SPMV_FETCH:
        return (uint32_t)divide_up(spmv->x_bytes, FETCH_TILE_BYTES);
    case SPMV_MULTIPLY:
        return spmv->a.chunk_count;
    case SPMV_SUM:
        return (uint32_t)divide_up(spmv->a.split_count, SPLITS_IN_TILE);
    }
    return 0;
}

PORTABLE struct phase spmv_next(const void *params, uint32_t finished, uint64_t *results)
{
    (void)results;
    return phase_of(finished + 1, spmv_tiles((const struct spmv_params *)params, finished + 1));
}

/* With beta 0, y is not even read: it may hold NaN. */
#define SPMV_STORE(real, spmv, y, sum)                      \
    (*(y) = (spmv)->beta == 0 ? (real)(spmv)->alpha * (sum) \
                              : (real)(spmv)->alpha * (sum) + (real)(spmv)->beta * *(y))

#endif
