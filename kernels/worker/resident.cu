/* The resident kernel: a worker on each SM, and the relay. It is launched once, and leaves when told to. */
#include "kernels/kinds.cuh"
#include "kernels/worker/relay.cuh"

/* What a worker's tiles may ask about. */
static __shared__ struct {
    struct worker worker;
    const struct board *board;
    uint64_t generation;
} self;

PORTABLE bool worker_is_wanted()
{
    return sequencer_is_wanted(&self.worker, self.board, self.generation);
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

PORTABLE void worker_run(const launch &launch, void *arena)
{
    worker &worker = self.worker;
    __shared__ hand finishing;
    static_assert(sizeof(hand) <= WARP_THREADS * sizeof(uint4), "the finisher's warp copies it in one go");
    if (threadIdx.x == CLAIMER) {
        sequencer_join(&worker, launch.board, blockIdx.x);
        self.board = launch.board;
        self.generation = launch.generation;
    }
    for (;;) {
        if (threadIdx.x == CLAIMER && !await_tile(launch, &worker))
            worker.hand.task.kind = TASK_STOP;
        __syncthreads();
        struct task task = worker.hand.task;
        if (task.kind == TASK_STOP)
            break;
        kind_tile(task.kind, worker.hand.step.params, task.phase, task.tile, arena);
        if (unsigned piece = threadIdx.x - FINISHER; piece < sizeof(hand) / sizeof(uint4))
            reinterpret_cast<uint4 *>(&finishing)[piece] =
                reinterpret_cast<const uint4 *>(&worker.hand)[piece];
        __syncthreads();
        if (threadIdx.x == FINISHER)
            sequencer_finish(&worker, &finishing, launch.board, launch.mailbox);
    }
    if (threadIdx.x == FINISHER)
        sequencer_leave(&worker, launch.board);
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, 1)
    lk_resident(const __grid_constant__ launch launch)
{
    extern __shared__ uint4 arena[];
    if (threadIdx.x == 0) {
        uint32_t sm;
        asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
        word_store(&launch.mailbox->arrived[blockIdx.x], tagged(sm, launch.generation & TAG_MASK));
    }
    if (blockIdx.x == launch.workers)
        relay_run(launch, reinterpret_cast<relay *>(arena));
    else
        worker_run(launch, arena);
}
