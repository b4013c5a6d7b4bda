/* `latency --fit`: the fewest SMs on which the job meets the deadline at p99.9. */
#ifndef LKCTL_FIT_H
#define LKCTL_FIT_H

#include "client/lkctl/measure.h"

/* Makes a partition that ends with the connection, and points the session's jobs at it. */
enum exit_status fit_reserve(struct session *session);

/* Measures that partition at several sizes, and reports. */
enum exit_status fit_search(const struct session *session, const struct job *job,
                            const struct neighbours *neighbours);

#endif
