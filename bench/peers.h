/*
 * What lkd is measured against. Peers run only while no kernel is resident. One that cannot be set up says
 * so on standard error, and adds no figure.
 */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "bench/bench.h"
#include "bench/evolution.h"
#include "bench/workload.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The name of the first GPU, or NULL if there is none. */
const char *peers_gpu(void);

/* An empty kernel. */
void peers_launch(struct figures *figures);

/* A library of CUDA's or launched kernels, as the shape asks. `each` has figures for each problem. */
void peers_workload(struct figures *each, const struct workload *workload);

/* A generation on Rastrigin's function, from a CUDA graph that does what the model's job did. */
void peers_evolution(struct figures *figures, const struct evolution *model);

/* What the control job is timed under. */
enum peer_load {
    GREEN_BESIDE_WORK, /* each in a green context */
    GREEN_BESIDE_UPLOAD,
    URGENT_BESIDE_WORK, /* both on the whole card */
    PEER_LOADS
};

/* The control job by cuSPARSE, on a stream of the highest priority, beside a loop of `repeated`. */
void peers_control(struct figures *figures, enum peer_load load, const struct workload *repeated);

/* Making a green context of `sms` SMs, with a stream. */
void peers_green_context(struct figures *figures, unsigned sms);

#ifdef __cplusplus
}
#endif

#endif
