/* What lkd is measured against. Peers run only while no kernel is resident. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include <stdint.h>

#include "bench/bench.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The name of the first GPU, or NULL if there is none. */
const char *peers_gpu(void);

/* An empty kernel. */
void peers_launch(struct figures *figures);

struct spmv_problem {
    int64_t rows, cols;
    const int64_t *offsets;
    const int32_t *columns;
    const double *values, *x;
    bool on_host; /* x and y */
    /* Dies unless y is A x. */
    void (*check)(const struct spmv_problem *problem, const double *y, const char *whose);
};

void peers_cusparse(struct figures *figures, const struct spmv_problem *problem);

#ifdef __cplusplus
}
#endif

#endif
