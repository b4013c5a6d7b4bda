/*
 * A matrix as workers see it: chunks, each a run of whole rows or a piece of one long row, in the form that
 * suits it.
 *
 * Values lie in slots, and 32 slots make a line, which a warp reads at once. A slot's column is its line's
 * base plus an offset of 1, 2 or 4 bytes. The offset 0 marks a slot that is only padding.
 *
 *   sliced    A slice is 32 rows, one to each lane, in `depth` lines.
 *   csr, coo  A batch of lines holds entries in their order, each lane a run of them. Marks give their rows.
 *   dense     Every entry, row after row, with no indices. A row is padded to `depth` slots.
 */
#ifndef KERNELS_LAYOUT_H
#define KERNELS_LAYOUT_H

#include "kernels/worker/portable.h"
#include "protocol/lk_codes.h"

enum form { FORM_SLICED, FORM_CSR, FORM_COO, FORM_DENSE, FORMS };

enum {
    LINE_SLOTS = 32,
    CHUNK_WARPS = 32, /* of the GPU worker that a chunk is shaped for */
    INDEX_ALIGN = 128,
    CACHED_BYTES = 20 << 20, /* of x: an H100 keeps about so much near each SM, while the matrix goes by */
    /* A GPU worker's arena holds a sum for each row of a chunk, and a carry for each batch. */
    CHUNK_SUM_BYTES = 24 * 1024,
    CHUNK_BATCHES = 128,
    WINDOW_BYTES = 34 * 1024, /* and so much of x */
    MOST_BATCH_LINES = 8,
    INDEX_SLACK = MOST_BATCH_LINES * LINE_SLOTS * 4, /* bytes that may be read past the last chunk */
    /* A GPU thread reads a dense row in so many loads at once, of so many bytes. */
    DENSE_LOADS = 4,
    DENSE_LOAD_BYTES = 16,
};

/* A chunk with ranked columns has fewer rows, which leaves more of the arena for the most popular part of x.
 */
enum { RANKED_CHUNK_ROWS = CHUNK_WARPS * LINE_SLOTS };
#define HOT_COLUMNS(value_size) ((CHUNK_SUM_BYTES + WINDOW_BYTES) / (uint32_t)(value_size)-RANKED_CHUNK_ROWS)

/* As many as a GPU thread's registers can have in flight. */
#define BATCH_LINES(precision) ((precision) == LK_C128 ? 4U : (unsigned)MOST_BATCH_LINES)

struct chunk {
    alignas(16) uint32_t first_line;
    uint32_t index_at; /* in units of INDEX_ALIGN: its bases, then its offsets, then its marks */
    uint32_t first_row;
    uint32_t first_col, window; /* its columns lie in a window of so many */
    uint16_t rows, lines;
    uint16_t depth;
    uint16_t parts; /* the warps that share a slice, or the threads that share a dense row */
    uint8_t form;
    uint8_t width; /* of an offset */
    bool is_piece;
};

/* The rows of one lane's run, counted from the chunk's first. An empty row takes a slot of padding. */
struct csr_mark {
    alignas(4) uint16_t first_row;
    uint16_t steps; /* bit k: slot k starts a new row */
};

struct coo_mark {
    alignas(16) uint16_t rows[MOST_BATCH_LINES];
};

/* A row whose pieces are consecutive chunks. */
struct split_row {
    uint32_t row, first_chunk, pieces;
};

struct layout {
    void *values;
    const char *index;
    const struct chunk *chunks; /* at least one */
    const struct split_row *splits;
    uint32_t chunk_count, split_count;
    lk_element precision;
};

PORTABLE uint32_t index_padded(uint32_t bytes)
{
    return (bytes + INDEX_ALIGN - 1) / INDEX_ALIGN * INDEX_ALIGN;
}

/* In bytes from the chunk's bases. */
PORTABLE uint32_t chunk_offsets_at(const struct chunk *chunk)
{
    return index_padded(chunk->lines * (uint32_t)sizeof(int32_t));
}

PORTABLE uint32_t chunk_marks_at(const struct chunk *chunk)
{
    return chunk_offsets_at(chunk) + index_padded(chunk->lines * LINE_SLOTS * chunk->width);
}

PORTABLE uint32_t chunk_index_bytes(const struct chunk *chunk, unsigned batch_lines)
{
    uint32_t mark = chunk->form == FORM_CSR ? sizeof(struct csr_mark) : sizeof(struct coo_mark);
    uint32_t marks = chunk->form == FORM_SLICED ? 0 : chunk->lines / batch_lines * LINE_SLOTS * mark;
    return chunk->form == FORM_DENSE ? 0 : chunk_marks_at(chunk) + marks;
}

#endif
