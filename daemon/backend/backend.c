#include "config.h"

#include "daemon/backend/backend.h"

#include "daemon/bounded.h"
#include "daemon/log.h"

const char *const backend_names[] = {
    [BACKEND_AUTO] = "auto", [BACKEND_CUDA] = "cuda", [BACKEND_CPU] = "cpu", NULL};

#ifndef HAVE_CUDA
lk_status cuda_open(const struct backend_request *request, struct backend **backend, struct cause *cause)
{
    (void)request, (void)backend;
    return fail(cause, LK_ERR_DEVICE, "this lkd was built without CUDA");
}
#endif

lk_status backend_open(const char *name, const struct backend_request *request, struct backend **backend,
                       struct cause *cause)
{
    if (strcmp(name, "cpu") != 0) {
        lk_status status = cuda_open(request, backend, cause);
        /* A GPU that works but does not fit the request is the user's to hear about. */
        if (status != LK_ERR_DEVICE || strcmp(name, "auto") != 0)
            return status;
        log_warning("no GPU (%s): running on the CPU", cause->text);
    }
    return cpu_open(request, backend, cause);
}

void backend_close(struct backend *backend)
{
    if (backend)
        backend->ops->close(backend);
}

static void *stop_workers(void *backend)
{
    ((struct backend *)backend)->ops->stop(backend);
    return NULL;
}

void backend_abandon(struct backend *backend)
{
    enum { PATIENCE_MS = 200 };
    bounded_call(stop_workers, backend, PATIENCE_MS);
}

lk_status backend_provide(struct backend *backend, unsigned workers, struct cause *cause)
{
    return workers > backend->workers ? backend->ops->grow(backend, workers, cause) : LK_OK;
}
