/* The table of cases. */
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include "bench/bench.h"
#include "bench/workload.h"

struct bench_case {
    const char *name;
    /* Adjacent cases with the same of both share their figures. */
    void (*run)(struct figures *figures, struct mode mode);
    enum workload_name workload;
    double goal_speedup, goal_us; /* 0 for none */
    bool p99, always_cpu;
    bool any_neighbour;          /* it takes the one that --neighbour names */
    bool may_neighbour;          /* --neighbour may name it */
    unsigned peer_loads;         /* as in struct mode */
    void (*wants)(bool *wanted); /* marks further workloads that it needs, or is NULL */
};

enum { CASES = 50 };
extern const struct bench_case cases[];

#endif
