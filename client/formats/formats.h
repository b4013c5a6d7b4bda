/*
 * Matrices, graphs and vectors from files and generators, and back to files. docs/formats.md describes the
 * formats.
 *
 * A source is a path (perhaps gzipped), "-" for standard input, or a generator such as "grid:64x64". A
 * function that fails returns false, leaves nothing to free, and puts the cause in `error`. Numbers go
 * through the C library, so a program that links this must not change LC_NUMERIC.
 */
#ifndef FORMATS_H
#define FORMATS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lk_codes.h"

/* Such as "west.mtx:212: row 480 is outside 1..479". It may quote any bytes of the file. */
struct format_error {
    char text[512];
};

/* Compressed sparse rows from 0: columns rise within a row, duplicates are summed, explicit zeros stay. */
struct sparse {
    int64_t rows, cols;
    int64_t *offsets;
    int32_t *columns;
    double *values;
    bool is_complex; /* then `values` has two numbers for each entry */
};

bool sparse_load(const char *source, struct sparse *matrix, struct format_error *error);
void sparse_free(struct sparse *matrix);

struct array {
    size_t length;
    double *values;
    bool is_complex; /* then `values` has two numbers for each element */
};

bool array_load(const char *source, struct array *array, struct format_error *error);
void array_free(struct array *array);

/* Gives a real array imaginary parts of 0, and room for one more element. False if out of memory. */
bool array_make_complex(struct array *array);

/* The arcs that leave vertex v, counted from 0, lead to targets[offsets[v]] and so on. They may repeat. */
struct digraph {
    int64_t vertices;
    int64_t *offsets;
    int32_t *targets;
    /* The file calls vertex v ids[v], or without those first_id + v. Either way the numbers rise with v. */
    int64_t first_id;
    uint64_t *ids;
    bool signed_ids; /* `ids` are int64_t */
};

/* Where a file stands for an undirected graph, each edge is there as two arcs. */
bool graph_load(const char *source, struct digraph *graph, struct format_error *error);
void graph_free(struct digraph *graph);

enum content { CONTENT_MATRIX, CONTENT_GRAPH, CONTENT_ARRAY, CONTENT_POPULATION };

/* What the name of a source suggests that it holds, which is never a population. */
enum content source_content(const char *source);

/*
 * Has `report` called many times a second while a file is read, with the bytes of it that are done and its
 * size, which is 0 if unknown. The last call for a file has `finished`, whether or not it was good.
 */
void formats_watch(void (*report)(const char *name, uint64_t done, uint64_t size, bool finished));

/* Whether saving can be expected to succeed: ask before doing the work whose result the file would hold. */
bool array_check_path(const char *path, struct format_error *error);
bool sparse_check_path(const char *path, struct format_error *error);

/*
 * These write in the format that the extension names, with the digits of LK_F32 or LK_F64. The file appears
 * whole or not at all.
 */
bool array_save(const char *path, const struct array *array, lk_element precision,
                struct format_error *error);
bool sparse_save(const char *path, const struct sparse *matrix, lk_element precision,
                 struct format_error *error);

/* Builds a matrix from entries in any order, which lie within it. `values` are laid out as the matrix's. */
bool sparse_from_entries(struct sparse *matrix, int64_t rows, int64_t cols, size_t count,
                         const int32_t *row_indices, const int32_t *columns, const double *values,
                         bool is_complex, struct format_error *error);

#endif
