/* The hostile neighbours of `latency --load`: threads that load `shared` through connections of their own. */
#ifndef LKCTL_NEIGHBOURS_H
#define LKCTL_NEIGHBOURS_H

#include <sched.h>

#include "client/lkctl/session.h"

struct neighbours;

struct progress {
    int64_t spmv_jobs, uploaded_bytes;
};

/* Returns once each has got something done. Their threads keep to `cores`. Stop them whatever the outcome. */
enum exit_status neighbours_start(const struct session *session, const cpu_set_t *cores,
                                  struct neighbours **neighbours);

/* What they have done since they started. NULL has done nothing. */
struct progress neighbours_progress(const struct neighbours *neighbours);

/* Accepts NULL. Returns `status`, or if that is EXIT_DONE, the failure of a neighbour that gave up early. */
enum exit_status neighbours_stop(struct neighbours *neighbours, enum exit_status status);

#endif
