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
    RELAY_RECEIPT = INBOX_LINES / 4, /* notes between two words to the host on how far the relay is */
    STOP_POLL_NS = 20000,
};

struct relay {
    /* Twice the number of notes delivered, and one more while a warp is delivering the next. */
    unsigned long long turn;
    unsigned stopping;
};

/* A whole warp calls this with the words that it read, one in each lane. True if it delivered the note. */
PORTABLE bool relay_offer(const launch &launch, relay *relay, uint64_t number, uint64_t word, unsigned first_lane)
{
    uint64_t note[LINE_WORDS];
    UNROLL
    for (unsigned i = 0; i < LINE_WORDS; i++)
        note[i] = __shfl_sync(WHOLE_WARP, word & CONTENT_MASK, first_lane + i);

    bool mine = threadIdx.x % WARP_THREADS == 0 && atomicCAS(&relay->turn, 2 * number, 2 * number + 1) == 2 * number;
    if (mine) {
        sequencer_deliver(launch.board, note);
        if ((number + 1) % RELAY_RECEIPT == 0)
            word_store(&launch.mailbox->notes_delivered, number + 1);
        /* Release: this note's stores come before the next one's. Pairs with the fence in relay_poll(). */
        __threadfence_block();
        atomicExch(&relay->turn, 2 * number + 2);
    }
    return __any_sync(WHOLE_WARP, mine);
}

PORTABLE uint64_t relay_position(const relay *relay)
{
    return __shfl_sync(WHOLE_WARP, (*(const volatile unsigned long long *)&relay->turn + 1) / 2, 0);
}

PORTABLE void relay_poll(const launch &launch, relay *relay)
{
    unsigned lane = threadIdx.x % WARP_THREADS;
    while (!__any_sync(WHOLE_WARP, *(volatile unsigned *)&relay->stopping)) {
        __threadfence_block();
        uint64_t first = relay_position(relay), mine = first + lane / LINE_WORDS, word = 0;
        bool reads = lane < launch.window * LINE_WORDS;
        if (reads)
            word = word_load_acquire(&launch.mailbox->inbox[mine % INBOX_LINES].word[lane % LINE_WORDS]);
        unsigned fresh = __ballot_sync(WHOLE_WARP, reads && word >> TAG_SHIFT == inbox_tag(mine));

        for (unsigned line = 0; (fresh >> line * LINE_WORDS & 0xff) == 0xff; line++) {
            relay_offer(launch, relay, first + line, word, line * LINE_WORDS);
            if (line + 1 == launch.window)
                break;
        }
        if (launch.gap)
            __nanosleep(launch.gap);
    }
}

PORTABLE void relay_watch_stop(const launch &launch, relay *relay)
{
    while (word_load_acquire(&launch.mailbox->stop) != launch.generation)
        __nanosleep(STOP_POLL_NS);
    word_store(&launch.board->stop, launch.generation);
    atomicExch(&relay->stopping, 1);
}

PORTABLE void relay_run(const launch &launch, relay *relay)
{
    if (threadIdx.x == 0)
        *relay = {2 * word_load(&launch.board->notes_delivered), 0};
    __syncthreads();

    unsigned warp = threadIdx.x / WARP_THREADS;
    if (warp < launch.pollers) {
        __nanosleep(warp * 1200 / launch.pollers);
        relay_poll(launch, relay);
    } else if (threadIdx.x == launch.pollers * WARP_THREADS) {
        relay_watch_stop(launch, relay);
    }
    __syncthreads();
    if (threadIdx.x == 0)
        word_store(&launch.board->notes_delivered, relay->turn / 2);
}

#endif
