/* Times jobs as a control loop sees them: on the client's clock, from when each was due until its result is
 * there. */
#ifndef LKCTL_MEASURE_H
#define LKCTL_MEASURE_H

#include "client/lkctl/job.h"
#include "client/lkctl/neighbours.h"
#include "client/lkctl/tally.h"

struct measurement {
    struct tally tally;
    int64_t skipped;    /* jobs that were due and never sent */
    int64_t started_ns; /* on the calendar's clock */
    int64_t elapsed_ns;
    struct progress load; /* during the measurement */
    bool interrupted;
};

/* Runs for --duration, or until interrupted or a job is cancelled. After a failure, what was measured stands.
 */
enum exit_status measure(const struct session *session, const struct job *job,
                         const struct neighbours *neighbours, struct measurement *measurement);

#endif
