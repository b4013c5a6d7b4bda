/* What the tests of the formats share. Each case writes a file and reads it back. */
#ifndef TESTS_FORMATS_EXPECT_H
#define TESTS_FORMATS_EXPECT_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/grid.h"
#include "client/formats/tsp.h"
#include "tests/support/process.h"
#include "tests/support/runner.h"

#define COUNT(items) (sizeof(items) / sizeof *(items))

/* The file's content, and part of the message that refuses it. */
struct refusal {
    const char *content, *message;
};

/* These fail the test unless the source loads, and a matrix has rising columns in each row. */
struct sparse must_load_sparse(const char *source);
struct array must_load_array(const char *source);
struct grid must_load_grid(const char *source);
struct digraph must_load_graph(const char *source);
struct tsp must_load_tsp(const char *source);
int32_t *must_load_tour(const char *source, int32_t cities);

/* NULL stands for the cities in their own order. */
int64_t tour_length(const struct tsp *tsp, const int32_t *tour);

/* `lists` gives each vertex and its arcs in the file's numbers, as "1:2,3 2: 3:1". */
void expect_arcs(const char *source, const char *lists);
void print_arcs(FILE *text, const struct digraph *graph);
void expect_graph_refused(const char *source, const char *message);

/* `dense` holds the rows one after another, with two numbers for each entry of a complex matrix. */
void expect_matrix(const char *source, int64_t rows, int64_t cols, const double *dense);

/* Compares bits, so that NaN and the sign of zero count. A complex element is two of `length`. */
void expect_array(const char *source, const double *values, size_t length);

/* `shape` is such as "2x3". */
void expect_grid(const char *source, const char *shape, const double *values, double tolerance);

void expect_matrix_refused(const char *source, const char *message);
void expect_array_refused(const char *source, const char *message);

void expect_refusals(void (*expect_refused)(const char *, const char *), const char *path,
                     const struct refusal *cases, size_t count);

/* Calls `check` with the cells of each row of a table in the public data, and returns how many there were. */
int for_each_row(const char *table, void (*check)(char *const *cells));

#endif
