/* One input that lkd and its peers are given, with the host's answer to it. It is never freed. */
#ifndef BENCH_PROBLEM_H
#define BENCH_PROBLEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "client/lk.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A search on the host takes a thousand times as long as one on the card, so only some roots are checked. */
enum { MOST_ROOTS = 64, CHECKED_ROOTS = 3 };

enum shape { SPARSE, DENSE, GRAPH, GRID, POPULATION, KERNEL, SYSTEM, KEYS, VECTORS, SQUARE, BODIES, SHAPES };

/* The limiter's argument. */
#define SOFTNESS 0.75

/* It has two bits, so that pose_saxpy()'s sums are exact. */
#define SAXPY_ALPHA 0.75

/* Of N-body jobs, in which G is 1. pose_bodies.c's slack depends on them. */
#define BODY_DT (1.0 / 2048)
#define BODY_SOFTENING 0.0625

struct problem {
    char name[64];
    enum shape shape;
    lk_format format;
    bool on_host;       /* x and y */
    lk_element element; /* of the answer, which has one for each row, and of `values` and `x` */

    /* Compressed rows: a matrix's entries, or the arcs that leave each vertex. */
    int64_t rows, cols;
    const int64_t *offsets;
    const int32_t *columns;

    /* Jobs take turns: a search has one for each root, the others just one. The first few are checked. */
    unsigned turns, checked_turns;

    /* What the answer holds before a job that works in place, or NULL. */
    const void *start;

    /* A product. `y` has two numbers for a complex row, and `slack` is the error that a row may have. */
    const void *values, *x;
    const double *y, *slack;

    /*
     * A kernel takes x to y, which is judged as a product's, in steps that each read the last one's output.
     * A system has x as its right-hand side, and so many iterations leave this residual on the host.
     * Bodies move from `start` to y in so many steps. Each of a body's numbers is a row of the answer.
     */
    unsigned steps;
    double residual;

    /* A sort, a saxpy or the transpose of a square of `side` takes x to these 32-bit words, bit for bit. */
    const void *exact;

    /* A search. */
    int32_t roots[MOST_ROOTS], levels[CHECKED_ROOTS];
    const int32_t *depths[CHECKED_ROOTS];

    /* A Poisson solve. It has a row for each point of its grid, and starts from f. */
    int side, dims;
    double spacing;
    lk_solver_options options;
    bool lenient; /* its residual has the bound of BCR and the peers */

    /* A population. It has no rows and no turns, and evolution.h judges it. */
    lk_ga_problem ga;
    int64_t generations;  /* in a job */
    const int32_t *tours; /* that replace all individuals before each job, or NULL */
};

size_t problem_element_size(const struct problem *problem);

/* Of a system: one row of A v, and |b - A x| / |b|. */
double problem_row_times(const struct problem *problem, int64_t row, const double *v);
double problem_residual(const struct problem *problem, const double *x);

/* NULL if the answer to a checked turn is right. Else what is wrong, valid until the next call. */
const char *problem_fault(const struct problem *problem, unsigned turn, const void *answer);

/* Dies unless the answer is right. */
void problem_check(const struct problem *problem, unsigned turn, const void *answer, const char *whose);

#ifdef __cplusplus
}
#endif

#endif
