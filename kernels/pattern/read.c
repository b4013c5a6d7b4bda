/* Copying a client's indices, and checking the copies. */
#include <inttypes.h>

#include "kernels/pattern/pattern.h"

/* Indices that are copied and then checked at a time. More would leave the cache, and fewer cost calls. */
enum { BATCH = 1 << 14 };

/* What messages call things. */
struct words {
    const char *row_indices, *columns, *row, *entries, *offset_count, *row_index_count;
};

static const struct words matrix_words = {
    "row_indices", "columns", "row", "entries", "one more than the rows", "as many as columns"};
static const struct words graph_words = {
    "from", "to", "vertex", "arcs", "one more than the vertices", "as many as `to`"};

/* The first index that was out of bounds. */
struct stray {
    bool found;
    uint64_t place;
    int64_t index;
};

static lk_element index_type(const struct buffer *buffer)
{
    return buffer->element == LK_I64 ? LK_I64 : LK_I32;
}

static lk_status copy_narrow(struct maker *maker, const struct buffer *buffer, uint64_t first, uint32_t count,
                             uint32_t bound, int32_t *to, struct stray *stray)
{
    if (maker->download(maker, to, buffer->block, first * sizeof *to, count * sizeof *to))
        return maker->cause->status;
    unsigned outside = 0;
#pragma omp simd reduction(| : outside)
    for (uint32_t i = 0; i < count; i++)
        outside |= (uint32_t)to[i] >= bound;
    for (uint32_t i = count; outside && i--;)
        if ((uint32_t)to[i] >= bound)
            *stray = (struct stray){true, first + i, to[i]};
    return LK_OK;
}

static lk_status copy_wide(struct maker *maker, const struct buffer *buffer, uint64_t first, uint32_t count,
                           uint32_t bound, int32_t *to, struct stray *stray)
{
    int64_t wide[BATCH];
    if (maker->download(maker, wide, buffer->block, first * sizeof *wide, count * sizeof *wide))
        return maker->cause->status;
    for (uint32_t i = count; i--;) {
        if ((uint64_t)wide[i] >= bound)
            *stray = (struct stray){true, first + i, wide[i]};
        to[i] = (int32_t)wide[i];
    }
    return LK_OK;
}

/* Gives NULL with the cause set, or with a stray index for the caller to name. */
static int32_t *copy_indices(struct maker *maker, const struct buffer *buffer, uint64_t count, uint32_t bound,
                             struct stray *stray)
{
    int32_t *copy = maker->borrow(maker, count * sizeof *copy);
    for (uint32_t batch = 0; copy && batch < divide_up(count, BATCH); batch++) {
        uint64_t first = (uint64_t)batch * BATCH;
        if ((index_type(buffer) == LK_I64 ? copy_wide : copy_narrow)(
                maker, buffer, first, tile_share(count, BATCH, batch), bound, copy + first, stray) ||
            stray->found)
            return NULL;
    }
    return copy;
}

int32_t *pattern_read_indices(struct maker *maker, const struct buffer *buffer, const char *name,
                              uint64_t count, uint32_t bound)
{
    if (buffer_expect(buffer, name, index_type(buffer), count, "one for each row", maker->cause))
        return NULL;
    struct stray stray = {0};
    int32_t *copy = copy_indices(maker, buffer, count, bound, &stray);
    if (stray.found)
        cause_set(maker->cause, LK_ERR_ARGUMENT, "%s[%" PRIu64 "] is %" PRId64 ", outside 0..%" PRId64, name,
                  stray.place, stray.index, (int64_t)bound - 1);
    return copy;
}

static int64_t *copy_offsets(struct maker *maker, const struct buffer *buffer, size_t count,
                             const struct words *words)
{
    bool narrow = buffer->element == LK_I32;
    if (buffer_expect(buffer, "offsets", narrow ? LK_I32 : LK_I64, count, words->offset_count, maker->cause))
        return NULL;
    int64_t *offsets = maker->borrow(maker, count * sizeof *offsets);
    if (!offsets || maker->download(maker, offsets, buffer->block, 0, buffer->block->bytes))
        return NULL;
    /* From the end, so that widening overwrites only what it has read. */
    for (size_t i = count; narrow && i--;) {
        int32_t offset;
        memcpy(&offset, (const char *)offsets + i * sizeof offset, sizeof offset);
        offsets[i] = offset;
    }
    return offsets;
}

static lk_status check_offsets(const struct pattern *pattern, uint64_t count, const struct words *words,
                               struct cause *cause)
{
    const int64_t *offsets = pattern->offsets;
    if (offsets[0] != 0)
        return fail(cause, LK_ERR_ARGUMENT, "offsets must start at 0, not at %" PRId64, offsets[0]);
    for (uint32_t row = 0; row < pattern->rows; row++)
        if (offsets[row + 1] < offsets[row])
            return fail(cause, LK_ERR_ARGUMENT, "offsets fall from %" PRId64 " to %" PRId64 " at %s %" PRIu32,
                        offsets[row], offsets[row + 1], words->row, row);
    if (pattern_entries(pattern) != count)
        return fail(cause, LK_ERR_ARGUMENT, "offsets end at %" PRId64 ", but there are %" PRIu64 " %s",
                    offsets[pattern->rows], count, words->entries);
    return LK_OK;
}

static lk_status refuse_column(const struct pattern *pattern, const struct stray *stray, bool is_graph,
                               struct cause *cause)
{
    uint32_t row = 0;
    while ((uint64_t)pattern->offsets[row + 1] <= stray->place)
        row++;
    int64_t last = (int64_t)pattern->cols - 1;
    if (is_graph)
        return fail(cause, LK_ERR_ARGUMENT,
                    "vertex %" PRIu32 " has an arc to %" PRId64 ", outside 0..%" PRId64, row, stray->index,
                    last);
    return fail(cause, LK_ERR_ARGUMENT, "column %" PRId64 " in row %" PRIu32 " is outside 0..%" PRId64,
                stray->index, row, last);
}

static lk_status read_rows(struct maker *maker, const struct pattern_source *source, uint64_t count,
                           const struct words *words, struct pattern *pattern)
{
    pattern->offsets = copy_offsets(maker, source->offsets, (size_t)source->rows + 1, words);
    if (!pattern->offsets || check_offsets(pattern, count, words, maker->cause))
        return maker->cause->status;
    struct stray stray = {0};
    pattern->columns = copy_indices(maker, source->columns, count, source->cols, &stray);
    if (stray.found)
        return refuse_column(pattern, &stray, source->is_graph, maker->cause);
    return pattern->columns ? LK_OK : maker->cause->status;
}

static lk_status read_coordinates(struct maker *maker, const struct pattern_source *source, uint64_t count,
                                  const struct words *words, struct pattern *pattern)
{
    int32_t *row_indices, *columns;
    if (buffer_expect(source->row_indices, words->row_indices, index_type(source->row_indices), count,
                      words->row_index_count, maker->cause) ||
        !(row_indices =
              pattern_read_indices(maker, source->row_indices, words->row_indices, count, source->rows)) ||
        !(columns = pattern_read_indices(maker, source->columns, words->columns, count, source->cols)))
        return maker->cause->status;
    return pattern_gather(maker, count, row_indices, columns, !source->is_graph, pattern);
}

lk_status pattern_read(struct maker *maker, const struct pattern_source *source, struct pattern *pattern)
{
    const struct words *words = source->is_graph ? &graph_words : &matrix_words;
    *pattern = (struct pattern){.rows = source->rows, .cols = source->cols};
    if (!source->columns)
        return fail(maker->cause, LK_ERR_ARGUMENT, "%s is missing", words->columns);
    if (!source->offsets == !source->row_indices)
        return fail(maker->cause, LK_ERR_ARGUMENT, "give either offsets or %s", words->row_indices);
    uint64_t count = 0;
    if (buffer_count(source->columns, words->columns, index_type(source->columns), &count, maker->cause))
        return maker->cause->status;
    return (source->offsets ? read_rows : read_coordinates)(maker, source, count, words, pattern);
}
