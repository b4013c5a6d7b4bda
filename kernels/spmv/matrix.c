/* Loading a matrix. The client can rewrite its buffers meanwhile, so only copies are checked and used. */
#include "kernels/spmv/matrix.h"

#include <inttypes.h>

#include "kernels/buffer/buffer.h"
#include "kernels/spmv/cut.h"
#include "protocol/element.h"

/* Entries that pass through the host at a time. */
enum { BATCH = 1 << 19 };

enum { ROWS, COLS, OFFSETS, COLUMNS, VALUES };
enum { ENTRIES = COLS + 1, PRECISION };

static const struct field fields[] = {
    [ROWS] = {"rows", "how many rows it has", FIELD_INTEGER, .max = INT32_MAX},
    [COLS] = {"cols", "how many columns it has", FIELD_INTEGER, .max = INT32_MAX},
    [OFFSETS] = {"offsets", "i64 or i32: where each row starts, from 0, and then the number of entries",
                 FIELD_BUFFER, .access = ACCESS_READ},
    [COLUMNS] = {"columns", "i32 or i64: each entry's column, from 0", FIELD_BUFFER, .access = ACCESS_READ},
    [VALUES] = {"values", "f64 or f32, which fixes the matrix's precision", FIELD_BUFFER,
                .access = ACCESS_READ},
};

static const struct field properties_declared[] = {
    [ROWS] = {"rows", "how many rows it has", .type = FIELD_INTEGER},
    [COLS] = {"cols", "how many columns it has", .type = FIELD_INTEGER},
    [ENTRIES] = {"entries", "how many entries it stores", .type = FIELD_INTEGER},
    [PRECISION] = {"precision", "of its values, and of x and y", FIELD_CHOICE, .choices = element_names},
};

struct loading {
    struct maker *maker;
    struct matrix *matrix;
    const struct buffer *offsets_buffer, *columns_buffer, *values_buffer;
    lk_element offset_type, column_type;
    uint64_t entries;
    int64_t *offsets;
    struct cut cut;
    int64_t *batch;  /* BATCH indices, or values */
    int32_t *narrow; /* BATCH columns */
};

/* Copies indices of either width out of a buffer, as 64 bits. */
static lk_status read_indices(struct maker *maker, const struct buffer *from, lk_element type, uint64_t first,
                              size_t count, int64_t *to)
{
    size_t size = element_size(type);
    lk_status status = maker->download(maker, to, from->block, first * size, count * size);
    for (size_t i = count; status == LK_OK && type == LK_I32 && i--;) {
        int32_t index;
        memcpy(&index, (const char *)to + i * size, sizeof index);
        to[i] = index;
    }
    return status;
}

static lk_status check_buffers(struct loading *loading)
{
    struct cause *cause = loading->maker->cause;
    struct matrix *matrix = loading->matrix;
    loading->offset_type = loading->offsets_buffer->element == LK_I32 ? LK_I32 : LK_I64;
    loading->column_type = loading->columns_buffer->element == LK_I64 ? LK_I64 : LK_I32;
    matrix->precision = loading->values_buffer->element == LK_F32 ? LK_F32 : LK_F64;
    if (buffer_expect(loading->offsets_buffer, "offsets", loading->offset_type, (uint64_t)matrix->rows + 1,
                      "one more than the rows", cause) ||
        buffer_count(loading->columns_buffer, "columns", loading->column_type, &loading->entries, cause))
        return cause->status;
    return buffer_expect(loading->values_buffer, "values", matrix->precision, loading->entries,
                         "as many as columns", cause);
}

static lk_status read_offsets(struct loading *loading)
{
    struct cause *cause = loading->maker->cause;
    uint32_t rows = loading->matrix->rows;
    int64_t *offsets = loading->offsets;
    if (read_indices(loading->maker, loading->offsets_buffer, loading->offset_type, 0, (size_t)rows + 1,
                     offsets))
        return cause->status;
    if (offsets[0] != 0)
        return fail(cause, LK_ERR_ARGUMENT, "offsets must start at 0, not at %" PRId64, offsets[0]);
    for (uint32_t row = 0; row < rows; row++)
        if (offsets[row + 1] < offsets[row])
            return fail(cause, LK_ERR_ARGUMENT,
                        "offsets fall from %" PRId64 " to %" PRId64 " at row %" PRIu32, offsets[row],
                        offsets[row + 1], row);
    if ((uint64_t)offsets[rows] != loading->entries)
        return fail(cause, LK_ERR_ARGUMENT, "offsets end at %" PRId64 ", but there are %" PRIu64 " entries",
                    offsets[rows], loading->entries);
    return LK_OK;
}

static lk_status refuse_column(const struct loading *loading, uint64_t entry, int64_t column)
{
    uint32_t row = 0;
    while ((uint64_t)loading->offsets[row + 1] <= entry)
        row++;
    return fail(loading->maker->cause, LK_ERR_ARGUMENT,
                "column %" PRId64 " in row %" PRIu32 " is outside 0..%" PRId64, column, row,
                (int64_t)loading->matrix->cols - 1);
}

/* Checks and narrows the columns of a chunk in the batch that starts at entry `first`, and finds its window.
 */
static lk_status check_chunk(struct loading *loading, struct chunk *chunk, uint64_t first)
{
    struct matrix *matrix = loading->matrix;
    int64_t least = INT32_MAX, most = 0;
    for (uint64_t i = chunk->first_entry - first, end = i + chunk->entries; i < end; i++) {
        int64_t column = loading->batch[i];
        if (column < 0 || column >= matrix->cols)
            return refuse_column(loading, first + i, column);
        loading->narrow[i] = (int32_t)column;
        least = column < least ? column : least;
        most = column > most ? column : most;
    }
    if (chunk->entries) {
        chunk->first_col = (uint32_t)least;
        chunk->window = (uint32_t)(most - least + 1);
    }
    matrix->all_windows += chunk->window;
    if (chunk->window > matrix->widest_window)
        matrix->widest_window = chunk->window;
    return LK_OK;
}

static lk_status move_batch(struct loading *loading, struct chunk *chunks, uint32_t chunk_count,
                            const struct block *columns, const struct block *values)
{
    struct maker *maker = loading->maker;
    uint64_t first = chunks[0].first_entry;
    size_t count = chunks[chunk_count - 1].first_entry + chunks[chunk_count - 1].entries - first;
    size_t size = element_size(loading->matrix->precision);
    lk_status status =
        read_indices(maker, loading->columns_buffer, loading->column_type, first, count, loading->batch);
    for (uint32_t i = 0; status == LK_OK && i < chunk_count; i++)
        status = check_chunk(loading, &chunks[i], first);
    if (status != LK_OK ||
        maker->upload(maker, columns, first * sizeof(int32_t), loading->narrow, count * sizeof(int32_t)) ||
        maker->download(maker, loading->batch, loading->values_buffer->block, first * size, count * size))
        return maker->cause->status;
    return maker->upload(maker, values, first * size, loading->batch, count * size);
}

static lk_status move_entries(struct loading *loading)
{
    struct maker *maker = loading->maker;
    const struct block *columns = maker->allocate(maker, LK_DEVICE, loading->entries * sizeof(int32_t));
    const struct block *values =
        columns ? maker->allocate(maker, LK_DEVICE, loading->values_buffer->block->bytes) : NULL;
    if (!values)
        return maker->cause->status;
    loading->matrix->layout.columns = columns->address;
    loading->matrix->layout.values = values->address;

    lk_status status = LK_OK;
    uint32_t at_once = BATCH / SHORT_CHUNK_ENTRIES, all = loading->cut.chunk_count;
    for (uint32_t batch = 0; status == LK_OK && batch < divide_up(all, at_once); batch++)
        status = move_batch(loading, &loading->cut.chunks[(size_t)batch * at_once],
                            tile_share(all, at_once, batch), columns, values);
    return status;
}

/* A copy in device memory, or NULL. */
static const void *place(struct maker *maker, const void *data, size_t bytes)
{
    const struct block *block = maker->allocate(maker, LK_DEVICE, bytes);
    return block && maker->upload(maker, block, 0, data, bytes) == LK_OK ? block->address : NULL;
}

static lk_status place_cut(struct maker *maker, const struct cut *cut, struct matrix *matrix)
{
    struct csr_layout *layout = &matrix->layout;
    matrix->partials = cut->partials;
    layout->chunk_count = cut->chunk_count;
    layout->split_count = cut->split_count;
    layout->single = matrix->precision == LK_F32;
    bool placed = (layout->chunks = place(maker, cut->chunks, cut->chunk_count * sizeof *cut->chunks)) &&
                  (layout->splits = place(maker, cut->splits, cut->split_count * sizeof *cut->splits)) &&
                  (layout->row_ends = place(maker, cut->row_ends, matrix->rows * sizeof *cut->row_ends));
    return placed ? LK_OK : maker->cause->status;
}

static lk_status load(struct loading *loading)
{
    struct maker *maker = loading->maker;
    struct matrix *matrix = loading->matrix;
    if (check_buffers(loading) != LK_OK)
        return maker->cause->status;
    size_t batch = loading->entries < BATCH ? loading->entries : BATCH;
    if (!(loading->offsets = maker->borrow(maker, ((size_t)matrix->rows + 1) * sizeof *loading->offsets)) ||
        !(loading->batch = maker->borrow(maker, batch * sizeof *loading->batch)) ||
        !(loading->narrow = maker->borrow(maker, batch * sizeof *loading->narrow)) ||
        read_offsets(loading) != LK_OK ||
        cut_rows(maker, loading->offsets, matrix->rows, &loading->cut) != LK_OK ||
        move_entries(loading) != LK_OK)
        return maker->cause->status;
    return place_cut(maker, &loading->cut, matrix);
}

static lk_status create(struct maker *maker, const union value *arguments, void *body,
                        union value *properties)
{
    struct matrix *matrix = body;
    matrix->rows = (uint32_t)arguments[ROWS].integer;
    matrix->cols = (uint32_t)arguments[COLS].integer;
    struct loading loading = {.maker = maker,
                              .matrix = matrix,
                              .offsets_buffer = arguments[OFFSETS].body,
                              .columns_buffer = arguments[COLUMNS].body,
                              .values_buffer = arguments[VALUES].body};
    lk_status status = load(&loading);
    properties[ROWS].integer = matrix->rows;
    properties[COLS].integer = matrix->cols;
    properties[ENTRIES].integer = (int64_t)loading.entries;
    properties[PRECISION].integer = matrix->precision;
    return status;
}

const struct object_type matrix_type = {
    .declaration = {"matrix", "a sparse matrix, made from compressed sparse rows", DECLARE_ARGUMENTS(fields),
                    DECLARE_RESULTS(properties_declared)},
    .body_size = sizeof(struct matrix),
    .create = create,
};
