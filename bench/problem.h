/* The products that lkd and its peers are given, in double precision. */
#ifndef BENCH_PROBLEM_H
#define BENCH_PROBLEM_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct spmv_problem {
    int64_t rows, cols;
    const int64_t *offsets;
    const int32_t *columns;
    const double *values, *x;
    bool on_host; /* x and y */
};

/* MEDIUM stands in for STENCIL as a neighbour on the CPU. */
enum problem_name { SMALL, MEDIUM, STENCIL };

/* Generated when first asked for, and then kept. */
const struct spmv_problem *problem_get(enum problem_name name);

/* Dies unless y is A x. */
void problem_check(const struct spmv_problem *problem, const double *y, const char *whose);

#ifdef __cplusplus
}
#endif

#endif
