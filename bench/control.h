/* The control job: SPMV_SMALL at 10 kHz, timed in one way for lkd and its peers. */
#ifndef BENCH_CONTROL_H
#define BENCH_CONTROL_H

#include "bench/bench.h"
#include "bench/tally.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CONTROL_SMS = 8, CONTROL_SECONDS = 2, UPLOAD_BYTES = 256 << 20, UPLOAD_FILLER = 0x5a };

struct control_job {
    const char *whose;
    void (*run)(void *context); /* returns once y is usable */
    void *context;
    double *y; /* in host memory */
};

/* Times the job, and checks its answer under the same load. `neighbour` may be NULL. */
struct spread control_measure(const struct control_job *job, const struct tally *neighbour, double seconds);

#ifdef __cplusplus
}
#endif

#endif
