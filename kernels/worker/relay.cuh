/*
 * The relay: the one block that polls the host, so that workers never do.
 *
 * One warp polls. Reads of one line of the host by several queue up in L2, and then fences take 1 to 3 us
 * longer on half of the SMs. With a copy of the inbox each, two warps find a note 0.3 us sooner, and the
 * fence of a tile that wrote to the host loses as much.
 */
#ifndef KERNELS_RELAY_CUH
#define KERNELS_RELAY_CUH

#include "kernels/worker/block.cuh"
#include "kernels/worker/sequencer.h"

enum {
    POLLED_LINES = 2,                /* in one read. More take a burst in sooner, and slow a lone note down */
    RELAY_RECEIPT = INBOX_LINES / 4, /* notes between two words to the host on how far the relay is */
    STOP_POLL_NS = 20000,
    STALL_NS = 300000, /* far more than such a poll takes, and less than another process's time slice */
};

struct relay {
    unsigned stopping; /* racecheck knows a flag only by its atomics */
};

/* A whole warp calls this. Each lane reads one word. */
PORTABLE void relay_poll(const launch &launch, relay *relay)
{
    unsigned lane = threadIdx.x % WARP_THREADS;
    bool reads = lane < POLLED_LINES * LINE_WORDS;
    uint64_t number = word_load(&launch.board->notes_delivered);
    while (!__any_sync(WHOLE_WARP, lane == 0 && atomicExch(&relay->stopping, false))) {
        uint64_t mine = number + lane / LINE_WORDS;
        /* Acquire: what the host wrote for the job comes before its note. Pairs with the release in posting.
         */
        uint64_t word =
            reads ? word_load_acquire(&launch.mailbox->inbox[mine % INBOX_LINES].word[lane % LINE_WORDS]) : 0;
        unsigned fresh = __ballot_sync(WHOLE_WARP, reads && word >> TAG_SHIFT == inbox_tag(mine));

        for (unsigned first_lane = 0; (fresh >> first_lane & 0xff) == 0xff; first_lane += LINE_WORDS) {
            uint64_t note[LINE_WORDS];
            UNROLL
            for (unsigned i = 0; i < LINE_WORDS; i++)
                note[i] = __shfl_sync(WHOLE_WARP, word & CONTENT_MASK, first_lane + i);
            if (lane == 0)
                sequencer_deliver(launch.board, note);
            if (++number % RELAY_RECEIPT == 0 && lane == 0)
                word_store(&launch.mailbox->notes_delivered, number);
        }
    }
    if (lane == 0)
        word_store(&launch.board->notes_delivered, number);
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
    atomicExch(&relay->stopping, true);
}

PORTABLE void relay_run(const launch &launch, relay *relay)
{
    if (threadIdx.x == 0)
        relay->stopping = false;
    __syncthreads();
    if (threadIdx.x < WARP_THREADS)
        relay_poll(launch, relay);
    else if (threadIdx.x == WARP_THREADS)
        relay_watch_stop(launch, relay);
}

#endif
