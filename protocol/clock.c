#include "protocol/clock.h"

#include <stdbool.h>

/* With cores to spare, a short job never pays for the system call. Without, every turn must yield. */
enum { SPARE_CORES = 4, PATIENCE_NS = 30000 };

uint64_t spin_patience_ns(void)
{
    cpu_set_t cores;
    bool few = sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) < SPARE_CORES;
    return few ? 0 : PATIENCE_NS;
}
