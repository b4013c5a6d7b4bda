/*
 * spmv: y = alpha A x + beta y. A tile multiplies one chunk of the matrix. The pieces of split rows leave
 * partial sums, which a later phase adds up.
 */
#ifndef KERNELS_SPMV_STEP_H
#define KERNELS_SPMV_STEP_H

#include "kernels/matrix/layout.h"
#include "kernels/worker/series.h"
#include "kernels/worker/step.h"

enum {
    /* A window is read from a multiple of so many columns, so that it crosses PCIe in whole cache lines. */
    WINDOW_ALIGN = 32,
    SPLITS_IN_TILE = 32,
    FOLD_TILE = 4096,             /* rows */
    FETCH_TILE_BYTES = 64 * 1024, /* at most */
};

/* A transposed plan has a layout of its own. A tile first copies its values in, if the matrix's have changed.
 */
struct mirror {
    const void *values;      /* the matrix's */
    const uint64_t *version; /* the matrix's; NULL if the plan uses the matrix's own layout */
    const int64_t *sources;  /* for each slot, 1 more than its slot in the matrix; 0 for padding */
    uint64_t *versions;      /* for each chunk, the one that it has */
    bool conjugate;
};

/*
 * A step begins with SPMV_FETCH only if it has `given_x`. It has SPMV_SUM only if rows are split, and
 * SPMV_FOLD only if the matrix has panels.
 */
enum spmv_stage { SPMV_FETCH, SPMV_MULTIPLY, SPMV_SUM, SPMV_FOLD, SPMV_STAGES };

/* Where a GPU tile finds x. */
enum spmv_gather {
    GATHER_ALL,    /* in device memory */
    GATHER_WINDOW, /* in its arena, where it first copies the chunk's window */
    GATHER_HOT,    /* the most popular columns' in its arena, and the rest in device memory */
};

/* y = alpha sum + beta y */
struct spmv_target {
    void *y;
    double alpha[2], beta[2]; /* the real part, and the imaginary */
};

struct spmv_params {
    struct layout a;
    struct spmv_target result;
    struct spmv_target stacked; /* the sums of a matrix's panels, as they are */
    void *x;
    void *partials; /* a place for each chunk */
    uint8_t gather;
    bool streams;            /* the matrix is read once, so it should not push x out of the cache */
    uint16_t series_fetches; /* SPMV_FETCH's tiles, if it forms a series with SPMV_MULTIPLY; else 0 */
    /* Gathering across PCIe is slow, so unless windows will do, the first phase fetches all of this into `x`.
     * It does that also for a matrix whose columns have `ranks`. */
    const void *given_x;
    const int32_t *ranks;
    uint32_t rows, cols, panels, fetch_tile;
    struct mirror mirror;
};

PORTABLE enum spmv_stage spmv_stage(const struct spmv_params *spmv, uint32_t phase)
{
    return (enum spmv_stage)(phase + (spmv->given_x ? SPMV_FETCH : SPMV_MULTIPLY));
}

/* Where the sums of the layout's rows go. */
PORTABLE const struct spmv_target *spmv_rows_target(const struct spmv_params *spmv)
{
    return spmv->panels > 1 ? &spmv->stacked : &spmv->result;
}

PORTABLE uint32_t spmv_tiles(const struct spmv_params *spmv, uint32_t phase)
{
    switch (spmv_stage(spmv, phase)) {
    case SPMV_FETCH:
        return (spmv->cols + spmv->fetch_tile - 1) / spmv->fetch_tile;
    case SPMV_MULTIPLY:
        return spmv->a.chunk_count;
    case SPMV_SUM:
        return (uint32_t)divide_up(spmv->a.split_count, SPLITS_IN_TILE);
    case SPMV_FOLD:
        return spmv->panels > 1 ? (uint32_t)divide_up(spmv->rows, FOLD_TILE) : 0;
    default:
        return 0;
    }
}

PORTABLE struct phase spmv_next(const void *params, uint32_t finished, uint64_t *results)
{
    (void)results;
    const struct spmv_params *spmv = (const struct spmv_params *)params;
    uint32_t phase = finished + 1 + (spmv_stage(spmv, finished + 1) == SPMV_SUM && !spmv->a.split_count);
    return phase_of(phase, spmv_tiles(spmv, phase));
}

PORTABLE struct location spmv_locate(const struct spmv_params *spmv, struct location at)
{
    if (at.phase == 0 && at.tile >= spmv->series_fetches) {
        at.phase = 1;
        at.tile -= spmv->series_fetches;
    }
    return at;
}

#endif
