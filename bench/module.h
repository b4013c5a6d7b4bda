/* The modules in bench/modules/, whose source lkbench carries. */
#ifndef BENCH_MODULE_H
#define BENCH_MODULE_H

#include <lk.h>

enum module { LIMITER, HUNGRY, MODULES };

/* Gives the daemon's entry for it, valid as lk_query()'s answer is. */
const lk_info *module_load(lk_client *client, enum module module);

#endif
