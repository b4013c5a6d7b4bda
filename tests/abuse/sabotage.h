/* Faults that look to the soak as if they were lkd's. */
#ifndef ABUSE_SABOTAGE_H
#define ABUSE_SABOTAGE_H

#include "tests/abuse/work.h"

/* For a job that is known never to end. */
#define SABOTAGE_PATIENCE_US 1e5

/* lk_submit() of a work that has been posed, and without sabotage no more than that. */
lk_status sabotage_submit(enum sabotage sabotage, struct work *work, lk_job *job);

/* Has lkd hold memory of each place, and a descriptor, for as long as the client stays. */
void sabotage_leak(lk_client *client);

#endif
