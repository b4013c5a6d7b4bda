/*
 * The relay: the one block that polls the host, so that workers never do.
 *
 * A read across PCIe takes over a microsecond. Several warps poll out of step with each other, so that a note
 * need not wait for a read that has just missed it, and whichever sees it first delivers it.
 */
#ifndef KERNELS_RELAY_CUH
#define KERNELS_RELAY_CUH

#include "kernels/worker/block.cuh"
#include "kernels/worker/sequencer.h"

enum {
    /* More pollers find a note sooner, until their reads get in the way of the host's write. */
    POLLERS = 3,
    POLL_NS = 1200,                  /* about what a read takes; the pollers start spread over it */
    POLLED_LINES = 2,                /* in one read. More take a burst in sooner, and slow a lone note down */
    RELAY_RECEIPT = INBOX_LINES / 4, /* notes between two words to the host on how far the relay is */
    STOP_POLL_NS = 20000,
    STALL_NS = 300000, /* far more than such a poll takes, and less than another process's time slice */
};

struct relay {
    /* Twice the number of notes delivered, and one more while a warp is delivering the next. */
    unsigned long long turn;
    unsigned stopping;
};

/* Delivers note `number` unless another warp has, or is still at the one before. */
PORTABLE void relay_offer(const launch &launch, relay *relay, uint64_t number, uint64_t *note)
{
    if (atomicCAS(&relay->turn, 2 * number, 2 * number + 1) != 2 * number)
        return;
    /* Acquire, and below release: the stores of one note come before those of the next. */
    __threadfence_block();
    sequencer_deliver(launch.board, note);
    if ((number + 1) % RELAY_RECEIPT == 0)
        word_store(&launch.mailbox->notes_delivered, number + 1);
    __threadfence_block();
    atomicExch(&relay->turn, 2 * number + 2);
}

/* A whole warp calls this. Each lane reads one word. */
PORTABLE void relay_poll(const launch &launch, relay *relay)
{
    const volatile struct relay *now = relay;
    unsigned lane = threadIdx.x % WARP_THREADS;
    bool reads = lane < POLLED_LINES * LINE_WORDS;
    while (!__any_sync(WHOLE_WARP, now->stopping)) {
        uint64_t number = __shfl_sync(WHOLE_WARP, (now->turn + 1) / 2, 0), mine = number + lane / LINE_WORDS;
        /* Acquire: what the host wrote for the job comes before its note. Pairs with the release in posting.
         */
        uint64_t word =
            reads ? word_load_acquire(&launch.mailbox->inbox[mine % INBOX_LINES].word[lane % LINE_WORDS]) : 0;
        unsigned fresh = __ballot_sync(WHOLE_WARP, reads && word >> TAG_SHIFT == inbox_tag(mine));

        for (unsigned first_lane = 0; (fresh >> first_lane & 0xff) == 0xff;
             first_lane += LINE_WORDS, number++) {
            uint64_t note[LINE_WORDS];
            UNROLL
            for (unsigned i = 0; i < LINE_WORDS; i++)
                note[i] = __shfl_sync(WHOLE_WARP, word & CONTENT_MASK, first_lane + i);
            if (lane == 0)
                relay_offer(launch, relay, number, note);
        }
    }
}

/* Waits for the order to stop, and adds up the gaps in which the kernel cannot have had the card. */
PORTABLE void relay_watch_stop(const launch &launch, relay *relay)
{
    uint64_t stalled_ns = word_load_acquire(&launch.mailbox->stalled_ns), before = worker_clock_ns();
    while (word_load_acquire(&launch.mailbox->stop) != launch.generation) {
        __nanosleep(STOP_POLL_NS);
        uint64_t now = worker_clock_ns();
        if (now > before + STALL_NS)
            word_store(&launch.mailbox->stalled_ns, stalled_ns += now - before);
        before = now;
    }
    word_store(&launch.board->signals[SIGNAL_STOP], launch.generation);
    atomicExch(&relay->stopping, 1);
}

PORTABLE void relay_run(const launch &launch, relay *relay)
{
    if (threadIdx.x == 0)
        *relay = {2 * word_load(&launch.board->notes_delivered), 0};
    __syncthreads();

    unsigned warp = threadIdx.x / WARP_THREADS;
    if (warp < POLLERS) {
        __nanosleep(warp * POLL_NS / POLLERS);
        relay_poll(launch, relay);
    } else if (threadIdx.x == POLLERS * WARP_THREADS) {
        relay_watch_stop(launch, relay);
    }
    __syncthreads();
    if (threadIdx.x == 0)
        word_store(&launch.board->notes_delivered, relay->turn / 2);
}

#endif
