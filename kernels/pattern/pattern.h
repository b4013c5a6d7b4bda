/*
 * Where a matrix has entries, or a graph arcs: compressed rows in the daemon's own memory. The arrays are
 * borrowed from the maker. A client can rewrite its buffers at any time, so only copies are checked and used.
 */
#ifndef KERNELS_PATTERN_H
#define KERNELS_PATTERN_H

#include "kernels/buffer/buffer.h"

struct pattern {
    uint32_t rows, cols;
    int64_t *offsets; /* rows + 1 */
    int32_t *columns;
    int64_t *origins; /* where each entry came from, or NULL if entry k is k */
};

static inline uint64_t pattern_entries(const struct pattern *pattern)
{
    return (uint64_t)pattern->offsets[pattern->rows];
}

static inline int64_t pattern_origin(const struct pattern *pattern, uint64_t entry)
{
    return pattern->origins ? pattern->origins[entry] : (int64_t)entry;
}

/* The effort of converting a pattern of that size: the bytes of its arrays. */
static inline uint64_t pattern_effort(uint64_t rows, uint64_t entries)
{
    return rows * sizeof(int64_t) + entries * (sizeof(int32_t) + sizeof(int64_t));
}

/* The effort of reading a buffer, which may be NULL. */
static inline uint64_t reading_effort(const struct buffer *buffer)
{
    return buffer ? buffer->block->bytes : 0;
}

/* Borrows all three arrays for a pattern whose `rows` is set. */
static inline bool pattern_borrow(struct maker *maker, struct pattern *pattern, uint64_t entries)
{
    return (pattern->offsets = maker->borrow(maker, ((size_t)pattern->rows + 1) * sizeof(int64_t))) &&
           (pattern->columns = maker->borrow(maker, entries * sizeof(int32_t))) &&
           (pattern->origins = maker->borrow(maker, entries * sizeof(int64_t)));
}

static inline void pattern_give_back(struct maker *maker, const struct pattern *pattern)
{
    maker->give_back(maker, pattern->offsets);
    maker->give_back(maker, pattern->columns);
    maker->give_back(maker, pattern->origins);
}

/* A client's indices, i32 or i64 from 0. It has `columns`, and one of the other two buffers. */
struct pattern_source {
    uint32_t rows, cols;
    const struct buffer *offsets, *row_indices, *columns;
    bool is_graph; /* messages speak of `from`, `to` and vertices, and no origins are kept */
};

/* Copies and checks. Entries that were given by `offsets` keep their order; others go as in pattern_gather().
 */
lk_status pattern_read(struct maker *maker, const struct pattern_source *source, struct pattern *pattern);

/* A checked copy of `count` indices in 0..bound - 1, out of a buffer of i32 or i64, or NULL. */
int32_t *pattern_read_indices(struct maker *maker, const struct buffer *buffer, const char *name,
                              uint64_t count, uint32_t bound);

/*
 * Fills the arrays of a pattern whose `rows` and `cols` are set, from coordinates within it. Unless they
 * come row by row already, they are sorted by row and then column, and equal ones keep their order. The
 * origins count the coordinates. It takes both arrays, which must be borrowed, for its own.
 */
lk_status pattern_gather(struct maker *maker, uint64_t count, int32_t *row_indices, int32_t *columns,
                         bool keep_origins, struct pattern *pattern);

/* The transpose has no origins, and its columns rise within each row. */
lk_status pattern_transpose(struct maker *maker, const struct pattern *pattern, struct pattern *transposed);

/* Replaces a pattern by that transpose, in less memory. If it has origins, the entries keep them. */
lk_status pattern_flip(struct maker *maker, struct pattern *pattern);

#endif
