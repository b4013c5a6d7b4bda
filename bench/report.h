/* How a case's figures are shown. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench/bench.h"

struct bench_case {
    const char *name;
    void (*run)(struct figures *figures,
                struct mode mode); /* adjacent cases that share one share its figures */
    double goal_speedup, goal_us;  /* 0 for none */
    bool p99, always_cpu;
};

void report_json(const struct bench_case *bench_case, const struct figures *figures, const char *device);
void report_text(const struct bench_case *bench_case, const struct figures *figures, const char *device);

#endif
