/*
 * The fast lane: submissions and completions in memory that one client shares with the daemon.
 *
 * Each side keeps its own positions, which count from 0. The entry for position p is at p % RING_ENTRIES and
 * is ready when its sequence is p + 1, so a job costs one cache line each way. A client that has at most
 * RING_ENTRIES jobs outstanding can overwrite nothing, in either direction.
 */
#ifndef PROTOCOL_RING_H
#define PROTOCOL_RING_H

#include <assert.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

#include "protocol/lk_codes.h"

enum { RING_ENTRIES = LK_MAX_JOBS };

struct submission {
    uint64_t plan;
    uint64_t tag;          /* the client's own; comes back in the completion */
    uint64_t submitted_ns; /* on CLOCK_MONOTONIC */
    uint64_t deadline_ns;  /* from submission; 0 for the plan's */
    double inputs[LK_MAX_INPUTS];
    uint32_t flags; /* none is defined */
};

struct completion {
    uint64_t tag;
    uint64_t queue_ns, run_ns, total_ns;
    uint64_t results[LK_MAX_RESULTS]; /* the bits of doubles or integers, as the last step's kind declares */
    uint32_t status;
};

/* Both structs end in four bytes of padding, which in the ring hold the sequence. */
enum { ENTRY_BODY = 60 };

struct ring_entry {
    char body[ENTRY_BODY];
    _Atomic uint32_t sequence;
};

struct ring {
    /* Set by a side that is about to sleep, and cleared by whoever rings its bell. */
    alignas(128) _Atomic uint32_t daemon_sleeps;
    alignas(128) _Atomic uint32_t client_sleeps;
    alignas(128) struct ring_entry submissions[RING_ENTRIES];
    struct ring_entry completions[RING_ENTRIES];
};

static_assert(sizeof(struct submission) == 64 && sizeof(struct completion) == 64, "the layout is published");
static_assert(sizeof(struct ring) == 256 + 2 * 64 * RING_ENTRIES, "the layout is published");

/* Makes every entry look as the lap before the first would have left it. */
static inline void ring_init(struct ring *ring)
{
    for (uint32_t i = 0; i < RING_ENTRIES; i++) {
        atomic_init(&ring->submissions[i].sequence, i + 1 - RING_ENTRIES);
        atomic_init(&ring->completions[i].sequence, i + 1 - RING_ENTRIES);
    }
}

static inline void ring_put(struct ring_entry *entries, uint32_t *position, const void *body)
{
    struct ring_entry *entry = &entries[*position % RING_ENTRIES];
    __builtin_memcpy(entry->body, body, ENTRY_BODY);
    /* Release: the body, and shared buffers, come before the sequence. Pairs with the acquire in ring_peek().
     */
    atomic_store_explicit(&entry->sequence, ++*position, memory_order_release);
}

/* LK_OK if the entry at `position` is ready, LK_PENDING if not yet, LK_ERR_PROTOCOL if it is out of sequence.
 */
static inline lk_status ring_peek(struct ring_entry *entries, uint32_t position)
{
    uint32_t sequence =
        atomic_load_explicit(&entries[position % RING_ENTRIES].sequence, memory_order_acquire);
    if (sequence == position + 1)
        return LK_OK;
    return sequence == position + 1 - RING_ENTRIES ? LK_PENDING : LK_ERR_PROTOCOL;
}

/* Copies the next entry out. The other side can rewrite the ring at any moment, so check only the copy. */
static inline lk_status ring_take(struct ring_entry *entries, uint32_t *position, void *body)
{
    lk_status status = ring_peek(entries, *position);
    if (status == LK_OK) {
        __builtin_memcpy(body, entries[(*position)++ % RING_ENTRIES].body, ENTRY_BODY);
        /* Keeps the compiler from reading the ring again in place of the copy. */
        atomic_signal_fence(memory_order_seq_cst);
    }
    return status;
}

/* Announces sleep. Look at the ring once more afterwards, and only then wait on the bell. */
static inline void ring_doze(_Atomic uint32_t *sleeps)
{
    atomic_store_explicit(sleeps, 1, memory_order_relaxed);
    /* Orders the flag before that last look. Pairs with the fence in ring_wake(). */
    atomic_thread_fence(memory_order_seq_cst);
}

/* Call after ring_put(). Enters the kernel only if the other side asked for it. */
static inline void ring_wake(_Atomic uint32_t *sleeps, int bell)
{
    /* Orders the entry before the look at the flag. Pairs with the fence in ring_doze(). */
    atomic_thread_fence(memory_order_seq_cst);
    if (atomic_load_explicit(sleeps, memory_order_relaxed) && atomic_exchange(sleeps, 0))
        send(bell, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

/* Quiets the bell. False if the other side has closed its end. */
static inline bool ring_hush(int bell)
{
    char rings[64];
    return recv(bell, rings, sizeof rings, MSG_DONTWAIT) != 0;
}

#endif
