/* The CUDA back end: starting and stopping the resident kernel, and posting notes to its relay. */
#include "daemon/backend/cuda.h"

/* Another process may hold the card's SMs for a while. */
#define START_NS UINT64_C(10000000000)

static lk_status still_runs(struct cuda *cuda, struct cause *cause)
{
    if (cuda->stuck)
        return fail(cause, LK_ERR_DEVICE, "the resident kernel did not start: is the GPU taken?");
    CUresult result = cu.cuStreamQuery(cuda->kernel_stream);
    if (result == CUDA_ERROR_NOT_READY)
        return LK_OK;
    if (result == CUDA_SUCCESS)
        return fail(cause, LK_ERR_DEVICE, "the resident kernel ended unasked");
    driver_ok(result, "keep the resident kernel running", cause);
    return cause->status;
}

static lk_status await_blocks(struct cuda *cuda, struct cause *cause)
{
    const uint64_t *arrived = cuda->backend.mailbox->arrived;
    uint64_t give_up = clock_ns() + START_NS;
    for (unsigned block = 0; block <= cuda->launch.workers; block++) {
        while (word_load(&arrived[block]) >> TAG_SHIFT != (cuda->launch.generation & TAG_MASK)) {
            cuda->stuck = clock_ns() > give_up;
            /* Asking also makes the driver send the launch. */
            if (still_runs(cuda, cause) != LK_OK)
                return cause->status;
        }
        for (unsigned other = 0; other < block; other++)
            if (arrived[other] == arrived[block])
                return fail(cause, LK_ERR_DEVICE, "workers %u and %u landed on the same SM", other, block);
    }
    return LK_OK;
}

lk_status cuda_launch(struct cuda *cuda, struct cause *cause)
{
    cuda->launch.generation++;
    void *arguments[] = {&cuda->launch};
    if (!driver_ok(cu.cuLaunchCooperativeKernel(
                       cuda->resident.kernel, cuda->launch.workers + 1, 1, 1, BLOCK_THREADS, 1, 1,
                       WORKER_BYTES + cuda->backend.traits.arena_bytes, cuda->kernel_stream, arguments),
                   "launch the resident kernel", cause))
        return cause->status;
    cuda->running = true;
    return await_blocks(cuda, cause);
}

void cuda_halt(struct cuda *cuda)
{
    if (!cuda->running)
        return;
    word_store(&cuda->backend.mailbox->stop, cuda->launch.generation);
    if (!cuda->stuck)
        cu.cuStreamSynchronize(cuda->kernel_stream);
    cuda->running = false;
}

lk_status cuda_start(struct backend *backend, struct cause *cause)
{
    struct cuda *cuda = cuda_enter(backend);
    pthread_mutex_lock(&cuda->launch_lock);
    cuda->wanted = true;
    lk_status status = cuda_launch(cuda, cause);
    pthread_mutex_unlock(&cuda->launch_lock);
    return status;
}

void cuda_stop(struct backend *backend)
{
    struct cuda *cuda = cuda_enter(backend);
    pthread_mutex_lock(&cuda->launch_lock);
    cuda->wanted = false;
    cuda_halt(cuda);
    pthread_mutex_unlock(&cuda->launch_lock);
}

lk_status cuda_check(struct backend *backend, struct cause *cause)
{
    struct cuda *cuda = cuda_enter(backend);
    pthread_mutex_lock(&cuda->launch_lock);
    lk_status status = cuda->wanted ? still_runs(cuda, cause) : LK_OK;
    pthread_mutex_unlock(&cuda->launch_lock);
    return status;
}

void cuda_post(struct backend *backend, uint64_t *note)
{
    struct cuda *cuda = (struct cuda *)backend;
    uint64_t number = cuda->notes_posted++;
    /* The inbox fills only while the kernel is away. If it has died, `check` ends the daemon. */
    while (number >= cuda->notes_room)
        cuda->notes_room = word_load(&backend->mailbox->notes_delivered) + INBOX_LINES;
    words_write(backend->mailbox->inbox[number % INBOX_LINES].word, note, LINE_WORDS, inbox_tag(number));
}
