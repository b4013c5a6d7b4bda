#include "kernels/spmv/cut.h"

#include <stdlib.h>

/*
 * Work is entries plus rows. A matrix is spread over up to SPREAD chunks, enough for a large card, but none
 * smaller than LEAST_WORK, below which claiming a tile costs more than sharing it saves. Once there are plenty
 * for every worker, a tile takes several, to spend less of its time on claiming.
 */
enum { SPREAD = 128, LEAST_WORK = 3072, PLENTY_OF_CHUNKS = 16 * SPREAD, CHUNKS_IN_LARGE_TILE = 2 };

/* The threads of a GPU worker, which share out a chunk's rows. */
enum { THREADS = 1024, MOST_LANES_LOG2 = 5 };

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

/* As many lanes to a row as the threads allow, as long as each has a couple of entries to add. */
static uint32_t choose_lanes_log2(uint32_t rows, uint32_t entries)
{
    uint32_t log2 = 0;
    while (log2 < MOST_LANES_LOG2 && rows << (log2 + 1) <= THREADS && rows << (log2 + 3) <= entries)
        log2++;
    return log2;
}

/* Takes whole rows from `first` on, at least one. Returns how many. */
static uint32_t add_rows(struct cut *cut, const int64_t *offsets, uint32_t first, uint32_t rows, uint64_t most_work)
{
    uint32_t taken = 0, entries = 0;
    while (first + taken < rows && taken < CHUNK_ROWS && entries + taken < most_work &&
           offsets[first + taken + 1] - offsets[first] <= CHUNK_ENTRIES) {
        entries = (uint32_t)(offsets[first + taken + 1] - offsets[first]);
        cut->row_ends[first + taken++] = (uint16_t)entries;
    }
    add_chunk(cut, (struct chunk){.first_entry = (uint64_t)offsets[first],
                                  .entries = entries,
                                  .rows = taken,
                                  .first_row = first,
                                  .lanes_log2 = choose_lanes_log2(taken, entries)});
    return taken;
}

static void walk(struct cut *cut, const int64_t *offsets, uint32_t rows)
{
    uint64_t share = divide_up((uint64_t)offsets[rows] + rows, SPREAD);
    uint64_t least = getenv("LK_LEAST") ? atoi(getenv("LK_LEAST")) : LEAST_WORK; /*TUNE*/
    cut->chunk_count = cut->split_count = cut->partials = 0;
    for (uint32_t row = 0; row < rows;) {
        if (offsets[row + 1] - offsets[row] > CHUNK_ENTRIES)
            add_split_row(cut, offsets, row++);
        else
            row += add_rows(cut, offsets, row, rows, share > least ? share : least);
    }
    /* A phase needs a tile, and an empty piece does no harm. */
    if (rows == 0)
        add_chunk(cut, (struct chunk){.first_row = cut->partials++});
}

bool cut_rows(const int64_t *offsets, uint32_t rows, struct cut *cut)
{
    *cut = (struct cut){.row_ends = calloc((size_t)rows + 1, sizeof *cut->row_ends)};
    if (!cut->row_ends)
        return false;
    walk(cut, offsets, rows);
    cut->chunks = calloc((size_t)cut->chunk_count + 1, sizeof *cut->chunks);
    cut->splits = calloc((size_t)cut->split_count + 1, sizeof *cut->splits);
    if (!cut->chunks || !cut->splits)
        return false;
    walk(cut, offsets, rows);
    cut->chunks_in_tile = cut->chunk_count < PLENTY_OF_CHUNKS ? 1 : CHUNKS_IN_LARGE_TILE;
    if (cut->chunks_in_tile > 1 && getenv("LK_CHUNKS")) cut->chunks_in_tile = atoi(getenv("LK_CHUNKS")); /*TUNE*/
    return true;
}

void cut_free(struct cut *cut)
{
    free(cut->chunks);
    free(cut->splits);
    free(cut->row_ends);
}
