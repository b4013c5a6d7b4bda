/* The CPU's counterpart of the resident kernel: a thread for each worker. Idle ones sleep. */
#ifndef KERNELS_CREW_H
#define KERNELS_CREW_H

#include "kernels/worker/board.h"
#include "protocol/cause.h"

struct crew;

/* Workers call `reported` after they have written to a report, or answered a roll call. */
struct crew *crew_create(struct board *board, struct mailbox *mailbox, unsigned workers,
                         void (*reported)(void *context), void *context);
void crew_destroy(struct crew *crew);

lk_status crew_start(struct crew *crew, struct cause *cause);

/* Adds workers, in no partition, until there are so many. */
lk_status crew_grow(struct crew *crew, unsigned workers, struct cause *cause);

/* Returns when each worker has finished its tile and left. */
void crew_stop(struct crew *crew);

/* Does the relay's work for one note, whether or not the workers run. One thread at a time. */
void crew_deliver(struct crew *crew, uint64_t *note);

#endif
