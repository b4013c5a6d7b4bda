/* A struct sparse whose entries lie in their rows already. `name` is the source's, for messages. */
#ifndef FORMATS_CSR_H
#define FORMATS_CSR_H

#include "client/formats/error.h"
#include "client/formats/memory.h"

#define CSR_MAX_SIDE INT32_MAX

/* How many numbers an entry has. A matrix of PATTERN has no `values`, and never leaves this folder. */
enum width { PATTERN, REAL, COMPLEX };

static inline enum width width_of(bool is_complex)
{
    return is_complex ? COMPLEX : REAL;
}

/* Makes a matrix whose offsets are all 0, with room for `count` entries. */
bool csr_allocate(struct sparse *matrix, int64_t rows, int64_t cols, size_t count, enum width width,
                  const char *name, struct format_error *error);

/* Sorts each row, and sums repeated entries in the order given. */
bool csr_tidy(struct sparse *matrix, const char *name, struct format_error *error);

/* The same for a pattern, which gets as values how often each entry came. The sort has no values to move. */
bool csr_tidy_and_count(struct sparse *pattern, const char *name, struct format_error *error);

void csr_drop_zeros(struct sparse *matrix);

/* Takes over the pattern of a square matrix, and frees the rest. */
void csr_to_graph(struct sparse *matrix, int64_t first_id, struct digraph *graph);

#endif
