/* Which workers belong to which partition. */
#ifndef DAEMON_PARTITIONS_H
#define DAEMON_PARTITIONS_H

#include "kernels/worker/board.h"
#include "protocol/cause.h"

/* Each has ORDER_SLOTS slots of its own. */
enum { MAX_PARTITIONS = (MAX_SLOTS - 1) / ORDER_SLOTS, SHARED_PARTITION = 0 };

struct partition {
    char name[LK_MAX_NAME + 1];
    unsigned first_worker, workers;
};

struct partitions {
    struct partition list[MAX_PARTITIONS];
    unsigned count, reserved;
};

/* Starts with `shared` alone. */
void partitions_init(struct partitions *partitions);
lk_status partitions_reserve(struct partitions *partitions, const char *name, size_t name_length,
                             unsigned workers, struct cause *cause);

/* Gives `shared` what is left of `workers`, which must be at least one. */
lk_status partitions_settle(struct partitions *partitions, unsigned workers, struct cause *cause);

/* The partition's index, or -1. */
int partitions_find(const struct partitions *partitions, const char *name, size_t name_length);

#endif
