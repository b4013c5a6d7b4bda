#include "kernels/spmv/cut.h"

#include "kernels/worker/resident.h"

/*
 * Work is entries plus rows. A matrix is spread over up to SPREAD chunks, enough for a large card, but none
 * smaller than LEAST_WORK, below which claiming a tile costs more than sharing it saves.
 */
enum { SPREAD = 128, LEAST_WORK = 3072 };

enum { MOST_LANES_LOG2 = 5 }; /* a whole warp */

/* With NULL arrays, these only count. */
static void add_chunk(struct cut *cut, struct chunk chunk)
{
    if (cut->chunks)
        cut->chunks[cut->chunk_count] = chunk;
    cut->chunk_count++;
}

static void add_split_row(struct cut *cut, const int64_t *offsets, uint32_t row)
{
    uint64_t entries = (uint64_t)(offsets[row + 1] - offsets[row]);
    uint32_t pieces = (uint32_t)divide_up(entries, CHUNK_ENTRIES);
    if (cut->splits)
        cut->splits[cut->split_count] = (struct split_row){row, cut->partials, pieces};
    cut->split_count++;
    for (uint32_t piece = 0; piece < pieces; piece++)
        add_chunk(cut, (struct chunk){.first_entry = (uint64_t)offsets[row] + (uint64_t)piece * CHUNK_ENTRIES,
                                      .entries = tile_share(entries, CHUNK_ENTRIES, piece),
                                      .first_row = cut->partials++});
}

/* As many lanes to a row as a GPU worker's threads allow, as long as each has a couple of entries to add. */
static uint32_t choose_lanes_log2(uint32_t rows, uint32_t entries)
{
    uint32_t log2 = 0;
    while (log2 < MOST_LANES_LOG2 && rows << (log2 + 1) <= BLOCK_THREADS && rows << (log2 + 3) <= entries)
        log2++;
    return log2;
}

struct bounds {
    int64_t entries, rows, longest_row;
    uint32_t ends_at; /* enough work ends a chunk only at a multiple of so many rows */
};

/* A warp stores y for 32 short rows at once, and whole cache lines cross PCIe faster than parts. */
static const struct bounds any_rows = {CHUNK_ENTRIES, CHUNK_ROWS, CHUNK_ENTRIES, 1};
static const struct bounds short_rows = {SHORT_CHUNK_ENTRIES, SHORT_CHUNK_ROWS, SHORT_ROW, 32};

/* How many rows from `first` on fit. */
static uint32_t count_rows(const int64_t *offsets, uint32_t first, uint32_t rows, uint64_t enough_work,
                           struct bounds bounds)
{
    uint32_t row = first;
    while (row < rows && row - first < bounds.rows && offsets[row + 1] - offsets[first] <= bounds.entries &&
           offsets[row + 1] - offsets[row] <= bounds.longest_row &&
           ((uint64_t)(offsets[row] - offsets[first]) + (row - first) < enough_work || row % bounds.ends_at))
        row++;
    return row - first;
}

/* Takes whole rows from `first` on, at least one. Returns how many. */
static uint32_t add_rows(struct cut *cut, const int64_t *offsets, uint32_t first, uint32_t rows,
                         uint64_t enough_work)
{
    uint32_t any = count_rows(offsets, first, rows, enough_work, any_rows);
    uint32_t all_short = count_rows(offsets, first, rows, enough_work, short_rows);
    uint32_t taken = all_short >= any ? all_short : any;
    for (uint32_t row = first; row < first + taken; row++)
        cut->row_ends[row] = (uint16_t)(offsets[row + 1] - offsets[first]);
    uint32_t entries = cut->row_ends[first + taken - 1];
    add_chunk(cut, (struct chunk){.first_entry = (uint64_t)offsets[first],
                                  .entries = entries,
                                  .rows = taken,
                                  .first_row = first,
                                  .lanes_log2 = (uint16_t)choose_lanes_log2(taken, entries),
                                  .short_rows = all_short >= any});
    return taken;
}

static void walk(struct cut *cut, const int64_t *offsets, uint32_t rows)
{
    uint64_t share = divide_up((uint64_t)offsets[rows] + rows, SPREAD);
    cut->chunk_count = cut->split_count = cut->partials = 0;
    for (uint32_t row = 0; row < rows;) {
        if (offsets[row + 1] - offsets[row] > CHUNK_ENTRIES)
            add_split_row(cut, offsets, row++);
        else
            row += add_rows(cut, offsets, row, rows, share > LEAST_WORK ? share : LEAST_WORK);
    }
    /* A phase needs a tile, and an empty piece does no harm. */
    if (rows == 0)
        add_chunk(cut, (struct chunk){.first_row = cut->partials++});
}

lk_status cut_rows(struct maker *maker, const int64_t *offsets, uint32_t rows, struct cut *cut)
{
    *cut = (struct cut){.row_ends = maker->borrow(maker, rows * sizeof *cut->row_ends)};
    if (!cut->row_ends)
        return maker->cause->status;
    walk(cut, offsets, rows);
    if (!(cut->chunks = maker->borrow(maker, cut->chunk_count * sizeof *cut->chunks)) ||
        !(cut->splits = maker->borrow(maker, cut->split_count * sizeof *cut->splits)))
        return maker->cause->status;
    walk(cut, offsets, rows);
    return LK_OK;
}
