/* Entries in any order, and the matrix or graph that they make. `name` is the source's, for messages. */
#ifndef FORMATS_ENTRIES_H
#define FORMATS_ENTRIES_H

#include "client/formats/csr.h"

enum symmetry { GENERAL, SYMMETRIC, SKEW, HERMITIAN };

/* What the real (0) or imaginary (1) part of a value becomes across the diagonal. */
static inline double mirrored(enum symmetry symmetry, size_t part, double value)
{
    return symmetry == SKEW || (symmetry == HERMITIAN && part == 1) ? -value : value;
}

/* They count from 0, lie within the matrix and may repeat. With symmetry each also stands for its mirror. */
struct entries {
    int64_t rows, cols;
    enum width width;
    enum symmetry symmetry;
    int32_t *row, *column;
    double *values;
    size_t count, capacity;
};

static inline size_t entries_item_bytes(const struct entries *entries)
{
    return 2 * sizeof(int32_t) + entries->width * sizeof(double);
}

bool entries_reserve(struct entries *entries, size_t capacity, const char *name, struct format_error *error);
void entries_free(struct entries *entries);

/* Needs room. `value` is not read for a pattern. */
static inline void entries_put(struct entries *entries, int64_t row, int64_t column, const double *value)
{
    size_t place = entries->count++;
    entries->row[place] = (int32_t)row;
    entries->column[place] = (int32_t)column;
    for (size_t part = 0; value && part < entries->width; part++)
        entries->values[place * entries->width + part] = value[part];
}

/* The rest use up the entries, also when they fail. This one keeps their order in each row, and repeats. */
bool entries_group(struct entries *entries, struct sparse *matrix, const char *name,
                   struct format_error *error);

/* The entries of a pattern count as ones. */
bool entries_to_sparse(struct entries *entries, struct sparse *matrix, const char *name,
                       struct format_error *error);

bool entries_to_graph(struct entries *entries, int64_t first_id, struct digraph *graph, const char *name,
                      struct format_error *error);

#endif
