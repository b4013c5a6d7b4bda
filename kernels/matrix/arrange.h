/* Which entry of a pattern goes in which slot of a chunk. Cutting tries this out, and packing does it. */
#ifndef KERNELS_MATRIX_ARRANGE_H
#define KERNELS_MATRIX_ARRANGE_H

#include "kernels/matrix/layout.h"
#include "kernels/pattern/pattern.h"

enum { NO_ENTRY = -1 };

/* No chunk has more. */
enum { CHUNK_LINES = 2048 };

/* A chunk, with the entries that it holds. */
struct portion {
    struct chunk chunk;
    int64_t begin, end;
};

struct arrangement {
    int64_t entries[CHUNK_LINES * LINE_SLOTS];                   /* for each slot */
    uint16_t rows[CHUNK_BATCHES * LINE_SLOTS][MOST_BATCH_LINES]; /* for each run, in the csr and coo forms */
};

/*
 * Lines up the slice that starts at `row`, so that offsets of `width` will do. Returns how many lines that
 * takes, but stops once it is past `most`. `entries` may be NULL; else it gets an entry for each slot.
 */
uint32_t arrange_slice(const struct pattern *pattern, uint32_t row, uint32_t rows, unsigned width,
                       uint32_t most, int64_t *entries);

/* Arranges a portion in its chunk's form. */
void arrange(const struct pattern *pattern, const struct portion *portion, unsigned batch_lines,
             struct arrangement *arrangement);

/* The least and the greatest column of a line. With no entries the least is the greater. */
struct bounds {
    int32_t least, most;
};

struct bounds line_bounds(const struct pattern *pattern, const int64_t *entries);

/* The greatest distance between two columns of a line. */
static inline uint32_t width_reach(unsigned width)
{
    return (width == sizeof(uint8_t) ? UINT8_MAX : width == sizeof(uint16_t) ? UINT16_MAX : UINT32_MAX) - 1;
}

#endif
