/* The resident kernel: a worker on each SM, and the relay. It is launched once, and leaves when told to. */
#include "kernels/kinds.cuh"
#include "kernels/worker/relay.cuh"

/* The start of a worker's shared memory. The arena follows. */
struct room {
    struct worker worker;
    hand finishing;
    union ahead ahead;
    const struct board *board;
    uint64_t generation;
};

static_assert(sizeof(room) <= WORKER_BYTES);

extern __shared__ uint4 shared_memory[];

PORTABLE bool worker_is_wanted()
{
    auto *room = reinterpret_cast<struct room *>(shared_memory);
    return sequencer_is_wanted(&room->worker, room->board, room->generation);
}

PORTABLE bool worker_kept_arena()
{
    auto *room = reinterpret_cast<const struct room *>(shared_memory);
    const hand &now = room->worker.hand, &last = room->finishing;
    /* The epoch would not do: it comes round again after 256 phases. */
    return (now.slot == last.slot) & (now.task.phase == last.task.phase) &
           (now.open[OPEN_JOB] == last.open[OPEN_JOB]) & (now.open[OPEN_STEP] == last.open[OPEN_STEP]) &
           (now.open[OPEN_ROUND] == last.open[OPEN_ROUND]);
}

PORTABLE bool worker_kept_step()
{
    auto *room = reinterpret_cast<const struct room *>(shared_memory);
    const hand &now = room->worker.hand, &last = room->finishing;
    return (last.slot != 0) & (now.task.kind == last.task.kind) &
           (now.open[OPEN_STEP] == last.open[OPEN_STEP]) & (now.open[OPEN_PLAN] == last.open[OPEN_PLAN]);
}

/* One thread spins here, while the rest of its block waits at a barrier. False on the order to stop. */
PORTABLE bool await_tile(const launch &launch, worker *worker)
{
    for (;;) {
        unsigned slot = sequencer_look(worker, launch.board, launch.mailbox, launch.generation);
        if (slot == LOOK_STOP)
            return false;
        if (slot && sequencer_claim(worker, launch.board, slot))
            return true;
    }
}

/* Finishing a tile and finding the next take two trips to L2 each, so threads of two warps do them at once.
 */
enum { CLAIMER = 0, FINISHER = WARP_THREADS };

/* The last threads start it on its way, since a small tile has no work for them. */
PORTABLE void fetch_ahead(room *room, uint32_t ahead)
{
    unsigned piece = BLOCK_THREADS - 1 - thread_index();
    if (piece >= sizeof room->ahead / sizeof(uint4))
        return;
    __pipeline_memcpy_async(reinterpret_cast<uint4 *>(&room->ahead) + piece,
                            global<const uint4>(step_at(room->worker.hand.open[OPEN_STEP] + ahead)) + piece,
                            sizeof(uint4));
    __pipeline_commit();
}

PORTABLE void worker_run(const launch &launch)
{
    static_assert(sizeof(hand) <= WARP_THREADS * sizeof(uint4), "the finisher's warp copies it in one go");
    auto address = uint32_t(__cvta_generic_to_shared(shared_memory));
    room *room = shared_at<struct room>(&address);
    if (threadIdx.x == CLAIMER) {
        sequencer_join(&room->worker, launch.board, blockIdx.x);
        room->finishing.slot = 0;
        room->board = launch.board;
        room->generation = launch.generation;
    }
    for (bool seeks = threadIdx.x == CLAIMER;;) {
        if (seeks && !await_tile(launch, &room->worker))
            room->worker.hand.task.kind = TASK_STOP;
        __syncthreads();
        struct task task = room->worker.hand.task;
        if (task.kind == TASK_STOP)
            break;
        if (task.ahead)
            fetch_ahead(room, task.ahead);
        kind_tile(task.kind, room->worker.hand.step.params, task.phase, task.tile,
                  reinterpret_cast<char *>(room) + WORKER_BYTES);
        room = shared_at<struct room>(&address);
        if (unsigned piece = thread_index() - FINISHER; piece < sizeof(hand) / sizeof(uint4))
            reinterpret_cast<uint4 *>(&room->finishing)[piece] =
                reinterpret_cast<const uint4 *>(&room->worker.hand)[piece];
        __pipeline_wait_prior(0);
        __syncthreads();
        seeks = thread_index() == (task_may_go_on(room->finishing.task) ? FINISHER : CLAIMER);
        if (thread_index() == FINISHER)
            seeks &= !sequencer_finish(&room->worker, &room->finishing, &room->ahead, launch.board,
                                       launch.mailbox, launch.generation)
                          .goes_on;
    }
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, 1)
    lk_resident(const __grid_constant__ launch launch)
{
    if (threadIdx.x == 0) {
        uint32_t sm;
        asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
        word_store(&launch.mailbox->arrived[blockIdx.x], tagged(sm, launch.generation & TAG_MASK));
    }
    if (blockIdx.x == launch.workers)
        relay_run(launch, reinterpret_cast<relay *>(shared_memory));
    else
        worker_run(launch);
}
