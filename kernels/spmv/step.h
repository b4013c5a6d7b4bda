/*
 * spmv: y = alpha A x + beta y. A tile multiplies one chunk of the matrix. The pieces of split rows leave
 * partial sums, which a later phase adds up.
 */
#ifndef KERNELS_SPMV_STEP_H
#define KERNELS_SPMV_STEP_H

#include "kernels/matrix/layout.h"
#include "kernels/worker/step.h"

enum {
    /* A window is read from a multiple of so many columns, so that it crosses PCIe in whole cache lines. */
    WINDOW_ALIGN = 32,
    SPLITS_IN_TILE = 32,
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

/* A step begins with SPMV_FETCH only if it has `given_x`, and has SPMV_SUM only if rows are split. */
enum spmv_stage { SPMV_FETCH, SPMV_MULTIPLY, SPMV_SUM };

struct spmv_params {
    struct layout a;
    double alpha[2], beta[2]; /* the real part, and the imaginary */
    void *x, *y;
    void *partials; /* a place for each chunk */
    /* Gathering across PCIe is slow. Either each chunk reads its window of x in one sweep, or the first phase
     * fetches all of `given_x` into `x`. It does that also for a matrix whose columns have `ranks`. */
    bool windowed;
    bool streams; /* the matrix is read once, so it should not push x out of the cache */
    const void *given_x;
    const int32_t *ranks;
    uint32_t cols, fetch_tile;
    struct mirror mirror;
};

PORTABLE enum spmv_stage spmv_stage(const struct spmv_params *spmv, uint32_t phase)
{
    return (enum spmv_stage)(phase + (spmv->given_x ? SPMV_FETCH : SPMV_MULTIPLY));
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
    }
    return 0;
}

PORTABLE struct phase spmv_next(const void *params, uint32_t finished, uint64_t *results)
{
    (void)results;
    return phase_of(finished + 1, spmv_tiles((const struct spmv_params *)params, finished + 1));
}

#endif
