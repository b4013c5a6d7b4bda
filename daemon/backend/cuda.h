/* What the parts of the CUDA back end share. */
#ifndef DAEMON_CUDA_H
#define DAEMON_CUDA_H

#include <pthread.h>

#include "daemon/backend/backend.h"
#include "daemon/backend/driver.h"
#include "kernels/worker/resident.h"

struct resident {
    CUmodule module;
    CUfunction kernel;
};

struct cuda {
    struct backend backend;
    CUdevice device;
    CUcontext context;
    /* An idle one, in which unpinning does not wait for the kernel. NULL if the card allows no second. */
    CUcontext pin_context;
    CUstream kernel_stream, copy_stream;
    int architecture; /* that the kernel was built for, as in sm_90 */

    pthread_mutex_t codes_lock; /* taken before the other */
    struct code *codes;         /* the modules that are installed */

    pthread_mutex_t launch_lock; /* over this group */
    struct resident resident;
    CUmodule retired;
    struct launch launch;
    bool wanted, running;
    bool stuck; /* the kernel never started, so whatever waits for it would wait for good */

    alignas(128) uint64_t notes_posted; /* the posting thread's own */
    uint64_t notes_room;                /* it may post up to this number without asking the relay */
};

/* Makes the back end's context the calling thread's. */
static inline struct cuda *cuda_enter(struct backend *backend)
{
    struct cuda *cuda = (struct cuda *)backend;
    cu.cuCtxSetCurrent(cuda->context);
    return cuda;
}

/* cuda_kernel.c. Launch and halt need the lock. */
lk_status cuda_launch(struct cuda *cuda, struct cause *cause);
void cuda_halt(struct cuda *cuda);
lk_status cuda_start(struct backend *backend, struct cause *cause);
void cuda_stop(struct backend *backend);
lk_status cuda_check(struct backend *backend, struct cause *cause);
void cuda_post(struct backend *backend, uint64_t *note);

/* cuda_code.c */
lk_status cuda_load_first(struct cuda *cuda, struct cause *cause);
lk_status cuda_compile(struct backend *backend, const char *text, struct code *code, struct cause *cause);
lk_status cuda_install(struct backend *backend, struct code *code, struct cause *cause);
void cuda_uninstall(struct backend *backend, struct code *code);
void cuda_bury_codes(struct cuda *cuda); /* of those that have been uninstalled */

/* cuda_memory.c */
lk_status cuda_allocate(struct backend *backend, size_t bytes, void **address, struct cause *cause);
void cuda_release(struct backend *backend, void *address);
lk_status cuda_pin(struct backend *backend, void *host, size_t bytes, void **address, struct cause *cause);
void cuda_unpin(struct backend *backend, void *host);
lk_status cuda_upload(struct backend *backend, void *to, const void *from, size_t bytes, struct cause *cause);
lk_status cuda_download(struct backend *backend, void *to, const void *from, size_t bytes,
                        struct cause *cause);
lk_status cuda_read_board(struct backend *backend, void *to, size_t offset, size_t bytes,
                          struct cause *cause);

/* cuda_export.c */
size_t cuda_page_bytes(CUdevice device); /* 0 if the card cannot export memory */
lk_status cuda_allocate_exportable(struct backend *backend, size_t bytes, void **address, int *fd,
                                   struct cause *cause);
void cuda_release_exportable(struct backend *backend, void *address, size_t bytes);

#endif
