/* lkbench's command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "bench/cases.h"

struct options {
    bool json, no_peers, no_cpu;
    double seconds;
    bool chosen[CASES], neighbours[CASES]; /* at least one of each */
};

/* Wrong usage ends the program with status 2. */
struct options options_parse(int argc, char **argv);

#endif
