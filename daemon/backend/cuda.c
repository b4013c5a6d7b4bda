/* The CUDA back end: setting a card up for the resident kernel. */
#include "daemon/backend/cuda.h"

#include <stdlib.h>
#include <sys/param.h>

#include "daemon/log.h"

/* A display's watchdog allows a kernel two seconds or more. */
enum { LEASE_NS = 1000000000 };

/*
 * Twelve workers on a copy keep about as much in flight as PCIe 5 holds, so other reads hardly queue. A tile
 * takes up to 20 us. Each microsecond of lead costs neighbours 0.7% beside a loop of 10 kHz, and gains that
 * loop less.
 */
static const struct guard_tuning guard_tuning = {
    .bus_workers = 12, .lead_ns = 4000, .home_ns = 20000, .way_ns = 8000};

static void close_cuda(struct backend *backend)
{
    struct cuda *cuda = (struct cuda *)backend;
    if (cuda->context)
        cuda_stop(backend);
    if (cuda->pin_context && !cuda->stuck)
        cu.cuCtxDestroy(cuda->pin_context);
    /* The module, the streams, the board and the mailbox go with the context. */
    if (cuda->context && !cuda->stuck)
        cu.cuDevicePrimaryCtxRelease(cuda->device);
    cuda_bury_codes(cuda);
    pthread_mutex_destroy(&cuda->codes_lock);
    pthread_mutex_destroy(&cuda->launch_lock);
    free(cuda);
}

static struct traits traits_of(CUdevice device)
{
    int shared = driver_attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    return (struct traits){
        .never_descheduled = true,
        .on_gpu = true,
        .fast_doubles =
            driver_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) >= 8 &&
            driver_attribute(device, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO) <= 4,
        .arena_bytes = MIN(shared - WORKER_BYTES, MOST_ARENA_BYTES)};
}

static lk_status examine(struct cuda *cuda, const struct backend_request *request, struct cause *cause)
{
    static const struct {
        CUdevice_attribute attribute;
        const char *lacks;
    } needs[] = {
        {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, "cooperative launches"},
        {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, "access to clients' memory"},
        {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, "memory pools"},
    };
    struct backend *backend = &cuda->backend;
    if (!driver_ok(cu.cuDeviceGetName(backend->device, sizeof backend->device, cuda->device), "name the GPU",
                   cause) ||
        !driver_ok(cu.cuDeviceGetUuid_v2((CUuuid *)backend->uuid, cuda->device), "identify the GPU", cause) ||
        !driver_ok(cu.cuDeviceTotalMem(&backend->memory_bytes, cuda->device), "size the GPU's memory", cause))
        return cause->status;
    for (size_t i = 0; i < sizeof needs / sizeof *needs; i++)
        if (!driver_attribute(cuda->device, needs[i].attribute))
            return fail(cause, LK_ERR_DEVICE, "%s lacks %s", backend->device, needs[i].lacks);

    backend->page_bytes = cuda_page_bytes(cuda->device);
    backend->traits = traits_of(cuda->device);
    if (backend->traits.arena_bytes < ARENA_BYTES)
        return fail(cause, LK_ERR_DEVICE, "%s has too little shared memory for a worker", backend->device);
    int sms = driver_attribute(cuda->device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    if (sms < 2)
        return fail(cause, LK_ERR_DEVICE, "%s has no SM for a worker beside the relay's", backend->device);
    unsigned most = sms - 1 < MAX_WORKERS ? sms - 1 : MAX_WORKERS;
    if (request->workers > most)
        return fail(cause, LK_ERR_LIMIT, "cannot take %u SMs: %s has %u beside the relay's", request->workers,
                    backend->device, most);
    backend->workers = backend->most_workers = request->workers ? request->workers : most;
    backend->guard_tuning = guard_tuning;
    backend->lease_ns =
        driver_attribute(cuda->device, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) ? LEASE_NS : NEVER;
    return LK_OK;
}

static bool make_contexts(struct cuda *cuda, struct cause *cause)
{
    if (!driver_ok(cu.cuDevicePrimaryCtxRetain(&cuda->context, cuda->device), "open the GPU", cause))
        return false;
    if (cu.create_context(&cuda->pin_context, CU_CTX_MAP_HOST, cuda->device) != CUDA_SUCCESS) {
        cuda->pin_context = NULL;
        log_warning("the GPU allows no second context, so freeing a shared buffer pauses the workers");
    }
    cuda_enter(&cuda->backend);
    return driver_ok(cu.cuStreamCreate(&cuda->kernel_stream, CU_STREAM_NON_BLOCKING), "make a stream",
                     cause) &&
           driver_ok(cu.cuStreamCreate(&cuda->copy_stream, CU_STREAM_NON_BLOCKING), "make a stream", cause);
}

static bool make_board(struct cuda *cuda, struct cause *cause)
{
    const char *doing = "make the board and the mailbox";
    CUdeviceptr board = 0, mailbox = 0;
    void *host = NULL;
    if (!driver_ok(cu.cuMemAlloc(&board, sizeof(struct board)), doing, cause) ||
        !driver_ok(cu.cuMemsetD8Async(board, 0, sizeof(struct board), cuda->copy_stream), doing, cause) ||
        !driver_ok(cu.cuStreamSynchronize(cuda->copy_stream), doing, cause) ||
        !driver_ok(cu.cuMemHostAlloc(&host, sizeof(struct mailbox), CU_MEMHOSTALLOC_DEVICEMAP), doing,
                   cause) ||
        !driver_ok(cu.cuMemHostGetDevicePointer(&mailbox, host, 0), doing, cause))
        return false;
    cuda->backend.mailbox = memset(host, 0, sizeof(struct mailbox));
    cuda->launch = (struct launch){.board = (struct board *)board,
                                   .mailbox = (struct mailbox *)mailbox,
                                   .workers = cuda->backend.workers};
    return true;
}

lk_status cuda_open(const struct backend_request *request, struct backend **backend, struct cause *cause)
{
    static const struct backend_ops ops = {.start = cuda_start,
                                           .stop = cuda_stop,
                                           .close = close_cuda,
                                           .check = cuda_check,
                                           .post = cuda_post,
                                           .read_board = cuda_read_board,
                                           .allocate = cuda_allocate,
                                           .release = cuda_release,
                                           .compile = cuda_compile,
                                           .install = cuda_install,
                                           .uninstall = cuda_uninstall,
                                           .pin = cuda_pin,
                                           .unpin = cuda_unpin,
                                           .allocate_exportable = cuda_allocate_exportable,
                                           .release_exportable = cuda_release_exportable,
                                           .upload = cuda_upload,
                                           .download = cuda_download};
    struct cuda *cuda = aligned_alloc(alignof(struct cuda), sizeof *cuda);
    if (!cuda)
        return out_of_memory(cause);
    *cuda = (struct cuda){.backend = {.ops = &ops, .name = "cuda", .remote = true},
                          .codes_lock = PTHREAD_MUTEX_INITIALIZER,
                          .launch_lock = PTHREAD_MUTEX_INITIALIZER};
    if (driver_open(request->device, &cuda->device, &cuda->backend.gpu, cause) != LK_OK ||
        examine(cuda, request, cause) != LK_OK || !make_contexts(cuda, cause) ||
        cuda_load_first(cuda, cause) != LK_OK || !make_board(cuda, cause)) {
        close_cuda(&cuda->backend);
        return cause->status;
    }
    *backend = &cuda->backend;
    return LK_OK;
}
