/* Building a struct sparse. `name` is the source's, for messages. */
#ifndef FORMATS_CSR_H
#define FORMATS_CSR_H

#include "client/formats/error.h"

#define CSR_MAX_SIDE INT32_MAX

struct entry {
    int32_t row, column;
    double value;
};

/* Entries in any order, counted from 0 and within the matrix. They may repeat. */
struct entries {
    int64_t rows, cols;
    struct entry *items;
    size_t count, capacity;
};

/* Makes a matrix whose offsets are all 0, with room for `count` entries. */
bool csr_allocate(struct sparse *matrix, int64_t rows, int64_t cols, size_t count, const char *name,
                  struct format_error *error);

/* Repeated entries are summed in the order given. */
bool csr_from_entries(struct sparse *matrix, const struct entries *entries, const char *name,
                      struct format_error *error);

#endif
