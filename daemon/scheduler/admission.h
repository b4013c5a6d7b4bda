/* Whether a job can meet its deadline, at best, behind those that are ahead of it. */
#ifndef DAEMON_ADMISSION_H
#define DAEMON_ADMISSION_H

#include "daemon/scheduler/scheduler.h"

/* For a ticket that is not yet in the queue. */
bool admission_allows(const struct rota *rota, const struct queue *queue, const struct ticket *ticket,
                      uint64_t now);

#endif
