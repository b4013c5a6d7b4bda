#include "kernels/matrix/panel.h"

#include <stdlib.h>

#include "kernels/matrix/layout.h"

enum {
    /* In a row, on average: with fewer, the panels' sums cost more than the misses. */
    LEAST_PANEL_ENTRIES = 4,
    NEAR_COLUMNS = 64,
};

/*
 * Whether most rows reach from one panel to another, at columns unlike those of the row before, as a
 * stencil's would be. Each row must also pass through the panels in order, so that it can be joined again.
 */
static bool panels_pay(const struct pattern *pattern, uint32_t panel_cols)
{
    uint32_t scattered = 0;
    int64_t last_before = 0;
    for (uint32_t row = 0; row < pattern->rows; row++) {
        const int32_t *first = pattern->columns + pattern->offsets[row],
                      *end = pattern->columns + pattern->offsets[row + 1];
        if (first == end)
            continue;
        for (const int32_t *column = first + 1; column < end; column++)
            if (column[0] < column[-1] && column[0] / panel_cols != column[-1] / panel_cols)
                return false;
        scattered +=
            *first / panel_cols != end[-1] / panel_cols && llabs(end[-1] - last_before) > NEAR_COLUMNS;
        last_before = end[-1];
    }
    return scattered > pattern->rows / 2;
}

/* Adds an entry of `from` to the end of a row of `to`, whose offset is where the next one goes. */
static void move_entry(const struct pattern *from, int64_t entry, struct pattern *to, uint32_t row)
{
    int64_t place = to->offsets[row + 1]++;
    to->columns[place] = from->columns[entry];
    to->origins[place] = pattern_origin(from, (uint64_t)entry);
}

lk_status panels_stack(struct maker *maker, struct pattern *pattern, size_t value_size, uint32_t *panels)
{
    uint64_t entries = pattern_entries(pattern), count = tiles_for(pattern->cols * value_size, CACHED_BYTES);
    uint32_t panel_cols = (uint32_t)divide_up(pattern->cols, count), rows = pattern->rows;
    *panels = 1;
    if (count == 1 || count * rows > INT32_MAX || entries < count * rows * LEAST_PANEL_ENTRIES ||
        entries < (uint64_t)pattern->cols * LEAST_PANEL_ENTRIES || !panels_pay(pattern, panel_cols))
        return LK_OK;

    struct pattern stacked = {.rows = (uint32_t)count * rows, .cols = pattern->cols};
    int64_t *next = maker->borrow(maker, rows * sizeof *next);
    if (!next || !pattern_borrow(maker, &stacked, entries))
        return maker->cause->status;
    memcpy(next, pattern->offsets, rows * sizeof *next);
    for (uint32_t panel = 0, to = 0; panel < count; panel++) {
        int64_t end_col = ((int64_t)panel + 1) * panel_cols;
        for (uint32_t row = 0; row < rows; row++, to++) {
            stacked.offsets[to + 1] = stacked.offsets[to];
            while (next[row] < pattern->offsets[row + 1] && pattern->columns[next[row]] < end_col)
                move_entry(pattern, next[row]++, &stacked, to);
        }
    }
    maker->give_back(maker, next);
    pattern_give_back(maker, pattern);
    *pattern = stacked;
    *panels = (uint32_t)count;
    return LK_OK;
}

lk_status panels_join(struct maker *maker, struct pattern *pattern, uint32_t panels)
{
    struct pattern joined = {.rows = pattern->rows / panels, .cols = pattern->cols};
    if (!pattern_borrow(maker, &joined, pattern_entries(pattern)))
        return maker->cause->status;
    for (uint32_t row = 0; row < joined.rows; row++) {
        joined.offsets[row + 1] = joined.offsets[row];
        for (uint32_t from = row; from < pattern->rows; from += joined.rows)
            for (int64_t entry = pattern->offsets[from]; entry < pattern->offsets[from + 1]; entry++)
                move_entry(pattern, entry, &joined, row);
    }
    pattern_give_back(maker, pattern);
    *pattern = joined;
    return LK_OK;
}
