/* Reads a layout back into a pattern. Chunks hold entries in their order, so each is simply appended. */
#include "kernels/matrix/pack.h"
#include "kernels/matrix/panel.h"
#include "kernels/matrix/rank.h"
#include "kernels/matrix/view.h"

struct unpacker {
    struct pattern *pattern;
    int64_t count;
};

static void append(struct unpacker *unpacker, const struct chunk *chunk, uint32_t row, int32_t column,
                   uint32_t slot)
{
    if (column < 0)
        return;
    unpacker->pattern->offsets[chunk->first_row + row + 1]++;
    unpacker->pattern->columns[unpacker->count] = column;
    unpacker->pattern->origins[unpacker->count++] = (int64_t)chunk->first_line * LINE_SLOTS + slot;
}

static void unpack_dense(struct unpacker *unpacker, const struct chunk *chunk)
{
    for (uint32_t row = 0; row < chunk->rows; row++)
        for (uint32_t i = 0; i < chunk->window; i++)
            append(unpacker, chunk, row, (int32_t)(chunk->first_col + i), row * chunk->depth + i);
}

static void unpack_slices(struct unpacker *unpacker, const struct view *view)
{
    const struct chunk *chunk = view->chunk;
    for (uint32_t row = 0; row < chunk->rows; row++) {
        for (uint32_t line = 0; line < chunk->depth; line++) {
            uint32_t slot = (row / LINE_SLOTS * chunk->depth + line) * LINE_SLOTS + row % LINE_SLOTS;
            append(unpacker, chunk, row, view_column(view, slot), slot);
        }
    }
}

static void unpack_runs(struct unpacker *unpacker, const struct view *view, unsigned batch_lines)
{
    for (uint32_t run = 0, row = 0; run < view->chunk->lines / batch_lines * LINE_SLOTS; run++) {
        for (unsigned k = 0; k < batch_lines; k++) {
            uint32_t slot = run_slot(run, k, batch_lines);
            row = view_row(view, run, k, row);
            append(unpacker, view->chunk, row, view_column(view, slot), slot);
        }
    }
}

lk_status matrix_unpack(struct maker *maker, const struct packed *packed, struct pattern *pattern)
{
    *pattern = (struct pattern){.rows = packed->rows * packed->panels, .cols = packed->cols};
    const struct chunk *chunks = maker_fetch(maker, packed->chunks);
    const char *index = chunks ? maker_fetch(maker, packed->index) : NULL;
    if (!index || !pattern_borrow(maker, pattern, packed->entries))
        return maker->cause->status;

    struct unpacker unpacker = {pattern, 0};
    for (const struct chunk *chunk = chunks; chunk < chunks + packed->layout.chunk_count; chunk++) {
        struct view view = view_of(index, chunk);
        if (chunk->form == FORM_DENSE)
            unpack_dense(&unpacker, chunk);
        else if (chunk->form == FORM_SLICED)
            unpack_slices(&unpacker, &view);
        else
            unpack_runs(&unpacker, &view, BATCH_LINES(packed->layout.precision));
    }
    maker->give_back(maker, chunks);
    maker->give_back(maker, index);
    for (uint32_t row = 0; row < pattern->rows; row++)
        pattern->offsets[row + 1] += pattern->offsets[row];
    if (packed->panels > 1)
        return panels_join(maker, pattern, packed->panels);
    return packed->ranks ? unrank_columns(maker, pattern, packed->ranks) : LK_OK;
}
