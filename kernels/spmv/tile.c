/* SpMV on the CPU, where no memory is remote, so there is no fetch. */
#include "kernels/spmv/tile.h"

#include "kernels/worker/lanes.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type */
#define DEFINE_TILES(real)                                                                    \
    static void multiply_##real(const struct spmv_params *spmv, uint32_t index)               \
    {                                                                                         \
        const struct chunk *chunk = &spmv->a.chunks[index];                                   \
        const real *values = (const real *)spmv->a.values + chunk->first_entry, *x = spmv->x; \
        const int32_t *columns = spmv->a.columns + chunk->first_entry;                        \
        real sum;                                                                             \
        if (!chunk->rows) {                                                                   \
            LANES_SUM(real, sum, i, 0, chunk->entries, values[i] * x[columns[i]]);            \
            ((real *)spmv->partials)[chunk->first_row] = sum;                                 \
            return;                                                                           \
        }                                                                                     \
        const uint16_t *ends = spmv->a.row_ends + chunk->first_row;                           \
        real *y = (real *)spmv->y + chunk->first_row;                                         \
        for (uint32_t row = 0, begin = 0; row < chunk->rows; begin = ends[row++]) {           \
            LANES_SUM(real, sum, i, begin, ends[row], values[i] * x[columns[i]]);             \
            SPMV_STORE(real, spmv, &y[row], sum);                                             \
        }                                                                                     \
    }                                                                                         \
                                                                                              \
    static void sum_##real(const struct spmv_params *spmv, uint32_t index)                    \
    {                                                                                         \
        const struct split_row *split = &spmv->a.splits[index];                               \
        const real *partials = (const real *)spmv->partials + split->first_partial;           \
        real sum;                                                                             \
        LANES_SUM(real, sum, i, 0, split->partials, partials[i]);                             \
        SPMV_STORE(real, spmv, (real *)spmv->y + split->row, sum);                            \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_TILES(float)
DEFINE_TILES(double)

void spmv_tile(const void *params, uint32_t phase, uint32_t tile)
{
    const struct spmv_params *spmv = params;
    const struct csr_layout *a = &spmv->a;
    if (spmv_stage(spmv, phase) == SPMV_MULTIPLY) {
        (a->single ? multiply_float : multiply_double)(spmv, tile);
    } else {
        for (uint32_t i = 0; i < tile_share(a->split_count, SPLITS_IN_TILE, tile); i++)
            (a->single ? sum_float : sum_double)(spmv, tile * SPLITS_IN_TILE + i);
    }
}
