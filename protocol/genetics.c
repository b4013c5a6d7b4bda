#include "protocol/genetics.h"

const char *const fitness_names[] = {"own",        "onemax", "sphere", "rastrigin",
                                     "rosenbrock", "ackley", "tsp",    NULL};
const char *const genome_names[] = {"auto", "bits", "integers", "reals", "permutation", NULL};
const char *const goal_names[] = {"auto", "minimise", "maximise", NULL};
const char *const crossover_names[] = {"auto", "one-point", "two-point", "uniform", "sbx", "order", NULL};
const char *const mutation_names[] = {"auto",       "flip", "reset",     "gaussian",
                                      "polynomial", "swap", "inversion", NULL};
const char *const local_search_names[] = {"auto", "on", "off", NULL};

uint64_t genetics_checksum(const void *data, size_t bytes)
{
    uint64_t sum = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < bytes; i++)
        sum = (sum ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
    return sum;
}
