#include "bench/control.h"

#include <math.h>

#include "bench/workload.h"

/* Just off 10 kHz, so that releases drift through the phases of Linux's timer tick, and are not stuck at one.
 */
enum { PERIOD_NS = 100010, CHECKED_JOBS = 4 };

struct spread control_measure(const struct control_job *job, const struct tally *neighbour, double seconds)
{
    uint64_t mark = neighbour ? tally_mark(neighbour) : 0;
    struct spread spread = measure_periodic(job->run, job->context, PERIOD_NS, seconds);
    if (neighbour)
        spread.neighbour_rate = tally_rate(neighbour, mark);

    const struct problem *problem = workload_get(SPMV_SMALL)->problems;
    for (unsigned i = 0; i < CHECKED_JOBS; i++) {
        for (int64_t row = 0; row < problem->rows; row++)
            job->y[row] = NAN;
        job->run(job->context);
        problem_check(problem, 0, job->y, job->whose);
    }
    return spread;
}
