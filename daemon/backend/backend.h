/* The one interface to workers and their memory, on a GPU or on the CPU. */
#ifndef DAEMON_BACKEND_H
#define DAEMON_BACKEND_H

#include "daemon/backend/code.h"
#include "daemon/doorbell.h"
#include "daemon/traffic.h"
#include "kernels/worker/board.h"
#include "kernels/worker/traits.h"
#include "protocol/cause.h"

struct backend_request {
    const char *device; /* an index or a UUID; NULL for the first */
    unsigned workers;   /* 0 for all that there are */
};

struct backend;

/* Any thread may call these, except `post`. All but `post` may be slow. */
struct backend_ops {
    /* Workers leave between two tiles, and the next ones go on from there. Notes posted meanwhile wait. */
    lk_status (*start)(struct backend *backend, struct cause *cause);
    void (*stop)(struct backend *backend);
    void (*close)(struct backend *backend);
    /* Makes up workers, in no partition, until there are so many. For where `most_workers` leaves room. */
    lk_status (*grow)(struct backend *backend, unsigned workers, struct cause *cause);
    /* Fails if the workers have died. NULL where they cannot. */
    lk_status (*check)(struct backend *backend, struct cause *cause);

    /* Sends a note of LINE_WORDS contents. For one thread only. */
    void (*post)(struct backend *backend, uint64_t *note);
    /* Copies whole words of the board, while workers change them. */
    lk_status (*read_board)(struct backend *backend, void *to, size_t offset, size_t bytes,
                            struct cause *cause);

    /* Device memory, in multiples of STEP_BYTES and aligned to that. */
    lk_status (*allocate)(struct backend *backend, size_t bytes, void **address, struct cause *cause);
    void (*release)(struct backend *backend, void *address);

    /* Modules. `text` is from code_wrap(). A failure to install leaves the workers as they were. */
    lk_status (*compile)(struct backend *backend, const char *text, struct code *code, struct cause *cause);
    lk_status (*install)(struct backend *backend, struct code *code, struct cause *cause);
    void (*uninstall)(struct backend *backend, struct code *code); /* no job may use it any more */

    /* The rest is for a remote back end. Pinning lets workers reach pages of the host. */
    lk_status (*pin)(struct backend *backend, void *host, size_t bytes, void **address, struct cause *cause);
    void (*unpin)(struct backend *backend, void *host);
    /* Device memory in pages of its own, and a descriptor by which another process can map them. */
    lk_status (*allocate_exportable)(struct backend *backend, size_t bytes, void **address, int *fd,
                                     struct cause *cause);
    void (*release_exportable)(struct backend *backend, void *address, size_t bytes);
    lk_status (*upload)(struct backend *backend, void *to, const void *from, size_t bytes,
                        struct cause *cause);
    lk_status (*download)(struct backend *backend, void *to, const void *from, size_t bytes,
                          struct cause *cause);
};

struct backend {
    const struct backend_ops *ops;
    const char *name;
    char device[128];
    int gpu;                        /* its index. The CPU stands in for the one that was asked for */
    unsigned workers, most_workers; /* at first, and after growing */
    size_t memory_bytes;
    size_t page_bytes;                 /* of exportable memory; 0 if there is none */
    unsigned char uuid[LK_UUID_BYTES]; /* of a GPU */
    struct traits traits;
    /* Workers are across a bus: they have memory of their own, and cannot ring the doorbell. */
    bool remote;
    uint64_t lease_ns; /* the workers must be stopped and started again this often; else NEVER */
    struct guard_tuning guard_tuning;
    struct mailbox *mailbox;
    /* Rung after a job's first tile, at its end, and for an answer to a roll call. Set it, if at all, before
     * `start`. */
    struct doorbell *doorbell;
    _Atomic bool closing; /* copies and cc fail from now on, which cuts long work short. NVRTC goes on */
    alignas(128) _Atomic enum guard_state guard; /* the dispatcher's word to those who copy */
};

enum { BACKEND_AUTO, BACKEND_CUDA, BACKEND_CPU };
extern const char *const backend_names[]; /* it ends with NULL */

/* `name` is one of those. The workers do not run yet. */
lk_status backend_open(const char *name, const struct backend_request *request, struct backend **backend,
                       struct cause *cause);
void backend_close(struct backend *backend);

/* For an exit without backend_close(): stops the workers, or soon gives up on one that is stuck in a tile. */
void backend_abandon(struct backend *backend);

/* Sees to it that there are so many workers, which is at most `most_workers`. */
lk_status backend_provide(struct backend *backend, unsigned workers, struct cause *cause);

lk_status cpu_open(const struct backend_request *request, struct backend **backend, struct cause *cause);
lk_status cuda_open(const struct backend_request *request, struct backend **backend, struct cause *cause);

#endif
