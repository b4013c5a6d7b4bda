/* How a case's figures are shown. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench/cases.h"

struct setting {
    const char *device;
    const char *input, *neighbour; /* or NULL */
};

void report_case_json(const struct bench_case *bench_case, const struct figures *figures,
                      const struct setting *setting);
void report_case_text(const struct bench_case *bench_case, const struct figures *figures,
                      const struct setting *setting);

#endif
