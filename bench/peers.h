/*
 * What lkd is measured against. Peers run only while no kernel is resident. One that cannot be set up says
 * so on standard error, and adds no figure.
 */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "bench/bench.h"
#include "bench/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The name of the first GPU, or NULL if there is none. */
const char *peers_gpu(void);

/* An empty kernel. */
void peers_launch(struct figures *figures);

void peers_cusparse(struct figures *figures, const struct spmv_problem *problem);

/* What the control job is timed under. */
enum peer_load {
    GREEN_BESIDE_STENCIL, /* each in a green context */
    GREEN_BESIDE_UPLOAD,
    URGENT_BESIDE_STENCIL, /* both on the whole card */
    PEER_LOADS
};

/* The control job by cuSPARSE, on a stream of the highest priority. */
void peers_control(struct figures *figures, enum peer_load load);

/* Making a green context of `sms` SMs, with a stream. */
void peers_green_context(struct figures *figures, unsigned sms);

#ifdef __cplusplus
}
#endif

#endif
