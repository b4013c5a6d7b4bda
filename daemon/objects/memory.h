/* The one allocator. It charges every byte to a user. Any thread may use it, except where noted. */
#ifndef DAEMON_MEMORY_H
#define DAEMON_MEMORY_H

#include <sys/types.h>

#include "daemon/access/quota.h"
#include "daemon/backend/backend.h"
#include "kernels/worker/kind.h"

enum { PLACES = LK_DEVICE + 1 };

struct memory {
    struct backend *backend;
    size_t limit[PLACES];
    _Atomic size_t used[PLACES];
    unsigned most_descriptors;
    _Atomic unsigned descriptors;    /* of shared and exportable blocks, and of exports */
    _Atomic unsigned objects, plans; /* that exist, whoever holds them */
    struct account *accounts;
};

struct account {
    struct memory *memory;
    uid_t user;
    struct quotas quotas;
    struct account *next;
};

void memory_init(struct memory *memory, struct backend *backend);
void memory_destroy(struct memory *memory);

/* Finds the user's account, or opens it without limits. It lasts until memory_destroy(). One thread only. */
struct account *memory_account(struct memory *memory, uid_t user);

/* Counts one more among `descriptors`, if there is room. */
lk_status memory_take_descriptor(struct memory *memory, struct cause *cause);

lk_status block_allocate(struct account *account, lk_place place, size_t bytes, struct block *block,
                         struct cause *cause);
void block_free(struct account *account, const struct block *block);

/* Zeroed memory for the daemon's own work on a user's behalf. It counts as shared. */
lk_status block_borrow(struct account *account, size_t bytes, struct block *block, struct cause *cause);
void block_give_back(struct account *account, const struct block *block);

/* The range must lie inside the block. */
lk_status block_write(struct memory *memory, const struct block *block, size_t offset, const void *from,
                      size_t bytes, struct cause *cause);
lk_status block_read(struct memory *memory, const struct block *block, size_t offset, void *to, size_t bytes,
                     struct cause *cause);

/* Maps new shared memory that a client can neither shrink nor grow. Returns its descriptor, or -1. */
int sealed_memory_create(const char *name, size_t bytes, void **host, struct cause *cause);

#endif
