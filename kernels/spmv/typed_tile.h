/* The CPU's tile for the type SCALAR, which is PRECISION. tile.c includes this once for each, and TYPED()
 * tells the names apart. */

/* A real SCALAR drops the imaginary part. */
static SCALAR TYPED(scalar)(const double *parts)
{
    double complex number;
    memcpy(&number, parts, sizeof number);
    return (SCALAR)number;
}

/* With beta 0, y is not even read: it may hold NaN. */
static void TYPED(store)(const struct spmv_target *target, uint32_t row, const SCALAR *sums, uint32_t count)
{
    SCALAR alpha = TYPED(scalar)(target->alpha), beta = TYPED(scalar)(target->beta),
           *y = (SCALAR *)target->y + row;
    for (uint32_t i = 0; i < count; i++)
        y[i] = beta == 0 ? alpha * sums[i] : alpha * sums[i] + beta * y[i];
}

static void TYPED(refresh)(const struct spmv_params *spmv, uint32_t tile)
{
    const struct mirror *mirror = &spmv->mirror;
    const struct chunk *chunk = &spmv->a.chunks[tile];
    SCALAR *values = spmv->a.values;
    uint64_t first = (uint64_t)chunk->first_line * LINE_SLOTS;
    for (uint64_t slot = first; slot < first + (uint64_t)chunk->lines * LINE_SLOTS; slot++) {
        SCALAR value =
            mirror->sources[slot] ? ((const SCALAR *)mirror->values)[mirror->sources[slot] - 1] : 0;
        values[slot] = mirror->conjugate ? (SCALAR)conj(value) : value;
    }
    mirror->versions[tile] = *mirror->version;
}

static void TYPED(sum_slices)(const struct view *view, const SCALAR *values, const SCALAR *x, SCALAR *sums)
{
    const struct chunk *chunk = view->chunk;
    for (uint32_t line = 0; line < chunk->lines; line++) {
        SCALAR *slice = sums + line / chunk->depth * LINE_SLOTS;
        const SCALAR *line_values = values + line * LINE_SLOTS;
        int64_t base = view->bases[line];
#define ADD_LINE(type)                                                             \
    for (unsigned lane = 0; lane < LINE_SLOTS; lane++) {                           \
        uint32_t offset = ((const type *)view->offsets)[line * LINE_SLOTS + lane]; \
        if (offset)                                                                \
            slice[lane] += line_values[lane] * x[base + offset];                   \
    }
        if (chunk->width == sizeof(uint8_t)) {
            ADD_LINE(uint8_t)
        } else if (chunk->width == sizeof(uint16_t)) {
            ADD_LINE(uint16_t)
        } else {
            ADD_LINE(uint32_t)
        }
#undef ADD_LINE
    }
}

static void TYPED(sum_runs)(const struct view *view, const SCALAR *values, const SCALAR *x, SCALAR *sums)
{
    enum { BATCH = BATCH_LINES(PRECISION) };
    for (uint32_t run = 0, row = 0; run < view->chunk->lines / BATCH * LINE_SLOTS; run++) {
#pragma GCC unroll 8
        for (unsigned k = 0; k < BATCH; k++) {
            uint32_t slot = run_slot(run, k, BATCH);
            int32_t column = view_column(view, slot);
            row = view_row(view, run, k, row);
            if (column >= 0)
                sums[row] += values[slot] * x[column];
        }
    }
}

static void TYPED(multiply)(const struct spmv_params *spmv, uint32_t tile)
{
    if (spmv->mirror.version && spmv->mirror.versions[tile] != *spmv->mirror.version)
        TYPED(refresh)(spmv, tile);
    const struct chunk chunk = spmv->a.chunks[tile];
    const SCALAR *values = (const SCALAR *)spmv->a.values + (size_t)chunk.first_line * LINE_SLOTS,
                 *x = spmv->x;
    struct view view = view_of(spmv->a.index, &chunk);
    SCALAR sums[CHUNK_SUM_BYTES / sizeof(SCALAR)];
    memset(sums, 0, tiles_for(chunk.rows, LINE_SLOTS) * LINE_SLOTS * sizeof *sums);
    if (chunk.form == FORM_SLICED) {
        TYPED(sum_slices)(&view, values, x, sums);
    } else if (chunk.form == FORM_DENSE) {
        for (size_t row = 0; row < chunk.rows; row++)
            LANES_SUM(SCALAR, sums[row], i, 0, chunk.window,
                      values[row * chunk.depth + i] * x[chunk.first_col + i]);
    } else {
        TYPED(sum_runs)(&view, values, x, sums);
    }
    if (chunk.is_piece)
        ((SCALAR *)spmv->partials)[tile] = sums[0];
    else
        TYPED(store)(spmv_rows_target(spmv), chunk.first_row, sums, chunk.rows);
}

/* No memory is remote here, so there are ranks. */
static void TYPED(fetch)(const struct spmv_params *spmv, uint32_t tile)
{
    uint32_t first = tile * spmv->fetch_tile;
    for (uint32_t col = first; col < first + tile_share(spmv->cols, spmv->fetch_tile, tile); col++)
        if (spmv->ranks[col] >= 0)
            ((SCALAR *)spmv->x)[spmv->ranks[col]] = ((const SCALAR *)spmv->given_x)[col];
}

static void TYPED(sum)(const struct spmv_params *spmv, uint32_t tile)
{
    for (uint32_t k = 0; k < tile_share(spmv->a.split_count, SPLITS_IN_TILE, tile); k++) {
        const struct split_row *split = &spmv->a.splits[tile * SPLITS_IN_TILE + k];
        SCALAR sum;
        LANES_SUM(SCALAR, sum, i, 0, split->pieces, ((const SCALAR *)spmv->partials)[split->first_chunk + i]);
        TYPED(store)(spmv_rows_target(spmv), split->row, &sum, 1);
    }
}

static void TYPED(fold)(const struct spmv_params *spmv, uint32_t tile)
{
    for (uint32_t row = tile * FOLD_TILE; row < tile * FOLD_TILE + tile_share(spmv->rows, FOLD_TILE, tile);
         row++) {
        SCALAR sum = 0;
        for (size_t panel = 0; panel < spmv->panels; panel++)
            sum += ((const SCALAR *)spmv->stacked.y)[panel * spmv->rows + row];
        TYPED(store)(&spmv->result, row, &sum, 1);
    }
}

static const spmv_stages TYPED(stages) = {TYPED(fetch), TYPED(multiply), TYPED(sum), TYPED(fold)};

#undef SCALAR
#undef PRECISION
#undef TYPED
