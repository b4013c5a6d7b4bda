#include "kernels/matrix/arrange.h"

#include "kernels/matrix/view.h"

/*
 * Each line takes the next entry of every row where that is within reach of the least. A row that lacks one
 * of a stencil's diagonals so gets padding there, and stays in step with its neighbours.
 */
uint32_t arrange_slice(const struct pattern *pattern, uint32_t row, uint32_t rows, unsigned width,
                       uint32_t most, int64_t *entries)
{
    const int64_t *ends = pattern->offsets + row + 1;
    int64_t next[LINE_SLOTS];
    memcpy(next, ends - 1, rows * sizeof *next);
    for (uint32_t line = 0;; line++) {
        uint32_t columns[LINE_SLOTS], least = UINT32_MAX;
        for (uint32_t lane = 0; lane < rows; lane++) {
            columns[lane] = next[lane] < ends[lane] ? (uint32_t)pattern->columns[next[lane]] : UINT32_MAX;
            least = columns[lane] < least ? columns[lane] : least;
        }
        if (least == UINT32_MAX)
            return line;
        if (line == most)
            return line + 1;
        for (uint32_t lane = 0; lane < rows; lane++) {
            bool takes = columns[lane] != UINT32_MAX && columns[lane] - least <= width_reach(width);
            if (entries && takes)
                entries[line * LINE_SLOTS + lane] = next[lane];
            next[lane] += takes;
        }
    }
}

static void arrange_slices(const struct pattern *pattern, const struct chunk *chunk, int64_t *entries)
{
    for (uint32_t slice = 0; slice * LINE_SLOTS < chunk->rows; slice++)
        arrange_slice(pattern, chunk->first_row + slice * LINE_SLOTS,
                      tile_share(chunk->rows, LINE_SLOTS, slice), chunk->width, chunk->depth,
                      entries + (size_t)slice * chunk->depth * LINE_SLOTS);
}

static void arrange_runs(const struct pattern *pattern, const struct portion *portion, unsigned batch_lines,
                         struct arrangement *arrangement)
{
    const struct chunk *chunk = &portion->chunk;
    const int64_t *ends = pattern->offsets + chunk->first_row + 1;
    int64_t entry = portion->begin;
    uint32_t row = 0, runs = chunk->lines / batch_lines * LINE_SLOTS;
    bool row_has_slot = false;
    for (uint32_t run = 0; run < runs; run++) {
        for (unsigned k = 0; k < batch_lines; k++) {
            /* Padding at the end belongs to the last row. */
            for (; row + 1 < chunk->rows && entry == ends[row] && (row_has_slot || chunk->form == FORM_COO);
                 row++)
                row_has_slot = false;
            row_has_slot = true;
            arrangement->rows[run][k] = (uint16_t)row;
            if (entry < ends[row] && entry < portion->end)
                arrangement->entries[run_slot(run, k, batch_lines)] = entry++;
        }
    }
}

void arrange(const struct pattern *pattern, const struct portion *portion, unsigned batch_lines,
             struct arrangement *arrangement)
{
    const struct chunk *chunk = &portion->chunk;
    for (uint32_t slot = 0; slot < chunk->lines * LINE_SLOTS; slot++)
        arrangement->entries[slot] = NO_ENTRY;
    if (chunk->form == FORM_SLICED) {
        arrange_slices(pattern, chunk, arrangement->entries);
    } else if (chunk->form == FORM_DENSE) {
        int64_t length = (portion->end - portion->begin) / chunk->rows;
        for (int64_t row = 0; row < chunk->rows; row++)
            for (int64_t i = 0; i < length; i++)
                arrangement->entries[row * chunk->depth + i] = portion->begin + row * length + i;
    } else {
        arrange_runs(pattern, portion, batch_lines, arrangement);
    }
}

struct bounds line_bounds(const struct pattern *pattern, const int64_t *entries)
{
    struct bounds bounds = {INT32_MAX, 0};
    for (unsigned lane = 0; lane < LINE_SLOTS; lane++) {
        if (entries[lane] == NO_ENTRY)
            continue;
        int32_t column = pattern->columns[entries[lane]];
        bounds.least = column < bounds.least ? column : bounds.least;
        bounds.most = column > bounds.most ? column : bounds.most;
    }
    return bounds;
}
