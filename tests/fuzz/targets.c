#include "tests/fuzz/targets.h"

#include <string.h>

const struct target targets[] = {
    {"rpc", try_requests, NULL},
    {"ring", try_requests, NULL},
    {"mtx", try_data, "data.mtx"},
    {"npy", try_npy, "data.npy"},
    {"npz", try_npz, "data.npz"},
    {"tar", try_tar, "data.tar"},
    {"dimacs", try_data, "data.gr"},
    {"metis", try_data, "data.graph"},
    {"edges", try_data, "data.edges"},
    {"table", try_data, "data.csv"},
    {"tsp", try_tsp, "data.tsp"},
    {"tour", try_tour, "data.tour"},
    {"checkpoint", try_checkpoint, "data.checkpoint"},
    {"tuning", try_tuning, "tuning.json"},
    {"config", try_configuration, "lkd.conf"},
    {"formula", try_formula, NULL},
    {0},
};

int patience_ms = -1;

const struct target *target_named(const char *name)
{
    for (const struct target *target = targets; target->name; target++)
        if (strcmp(target->name, name) == 0)
            return target;
    errx(2, "there is no target \"%s\" (see `lkreplay --list`)", name);
}

bool span_line(struct span *rest, struct span *line)
{
    if (!rest->size)
        return false;
    const char *end = memchr(rest->at, '\n', rest->size);
    *line = (struct span){rest->at, end ? (size_t)(end - rest->at) : rest->size};
    size_t taken = line->size + (end != NULL);
    *rest = (struct span){rest->at + taken, rest->size - taken};
    return true;
}

/* Twenty bytes can rightly ask for a matrix of 16 GiB. Here that runs out of memory, which keeps inputs
 * quick. */
__attribute__((visibility("default"))) const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "allocator_may_return_null=1:max_allocation_size_mb=24:quarantine_size_mb=64";
}
