/* All that workers share with each other (the board, in device memory) and with the host (the mailbox). */
#ifndef KERNELS_BOARD_H
#define KERNELS_BOARD_H

#include "kernels/worker/line.h"

enum {
    MAX_WORKERS = 256,
    MAX_PARTITIONS = 128,
    NO_PARTITION = MAX_PARTITIONS, /* its orders stay empty */
    MAX_SLOTS = 4096,              /* slot 0 never has work, and stands for "none" in orders */
    /* Jobs in a slot. Deeper hides more of the way from the host; shallower frees the slot sooner. */
    SLOT_DEPTH = 8,
    ORDER_SLOTS = 4,
    LOG_ENTRIES = 64,
    /* Small, so that the relay never reads a page whose translation has gone cold: that takes microseconds.
     */
    INBOX_LINES = 128,
};

/*
 * A partition's orders are two words: a ranked list of slots, and a pace for each. Both have 16 bits for a
 * rank, the first in the lowest. A pace is how many of the partition's workers may take the slot's tiles.
 */
enum { ORDERS_SLOTS, ORDERS_PACES, ORDERS_WORDS };

PORTABLE unsigned at_rank(uint64_t word, unsigned rank)
{
    return word >> 16 * rank & 0xffff;
}

/* A worker's place: its partition, and its number there, counted from 0. */
PORTABLE uint32_t place_of(unsigned partition, unsigned number)
{
    return number << 16 | partition;
}

PORTABLE unsigned place_partition(uint32_t place)
{
    return place & 0xffff;
}

PORTABLE bool place_keeps_pace(uint32_t place, uint64_t paces, unsigned rank)
{
    return place >> 16 < at_rank(paces, rank);
}

/* A slot's cancelled jobs: bit i of `jobs` stands for job `first` + i. */
PORTABLE uint64_t cancelled_of(uint64_t first, uint8_t jobs)
{
    return first << SLOT_DEPTH | jobs;
}

PORTABLE bool cancelled_has(uint64_t cancelled, uint64_t job)
{
    uint64_t bit = job - (cancelled >> SLOT_DEPTH);
    return bit < SLOT_DEPTH && (uint32_t)cancelled >> (uint32_t)bit & 1;
}

/* ---- Host to workers: notes ---- */

enum note_type {
    NOTE_START,  /* a job for a slot that the host knows to be idle */
    NOTE_APPEND, /* a job to follow others */
    /* These say the rest in their scalars. */
    NOTE_CANCEL, /* which of a slot's jobs are to end */
    NOTE_ORDERS, /* a partition's new orders */
    NOTE_PLACES, /* the first of consecutive places for a range of workers */
    NOTE_ROLL, /* a roll call: each worker answers with its number, and from then on follows all earlier notes
                */
};

/* The words of a note. Jobs are numbered from 1 within their slot. */
enum { NOTE_HEAD, NOTE_STEP, NOTE_PLAN, NOTE_JOB, NOTE_SCALARS };

/* `where` is a slot, a partition or the first worker; `count` is the tiles of the first phase, or the
 * workers. */
PORTABLE uint64_t note_head(enum note_type type, unsigned where, uint32_t count)
{
    return (uint64_t)type << 44 | (uint64_t)where << 32 | count;
}

PORTABLE unsigned note_type(const uint64_t *note)
{
    return (unsigned)(note[NOTE_HEAD] >> 44);
}

PORTABLE unsigned note_where(const uint64_t *note)
{
    return note[NOTE_HEAD] >> 32 & 0xfff;
}

PORTABLE uint32_t note_count(const uint64_t *note)
{
    return (uint32_t)note[NOTE_HEAD];
}

/* The tag of the inbox's line for note `number`, counted from 0. It differs from the lap before. */
PORTABLE uint64_t inbox_tag(uint64_t number)
{
    return (number / INBOX_LINES + 1) & TAG_MASK;
}

/* ---- Workers to host: reports ---- */

/* A job's first tile writes two words, its last the rest. The host zeroes a report that it has read. */
enum { REPORT_STARTED, REPORT_WAITED, REPORT_ENDED, REPORT_OUTCOME, REPORT_SCALARS, REPORT_TAG = 1 };

/* Above one of the first three, an outcome has the status that a script gave the job. */
enum { OUTCOME_DONE, OUTCOME_RESULTS, OUTCOME_CANCELLED, OUTCOME_BITS = 2, OUTCOME_MASK = 3 };

/* ---- The log: an entry for each run of tiles that a worker gave to one job ---- */

enum { LOG_PLAN, LOG_SLOT, LOG_JOB, LOG_TILES, LOG_BEGAN, LOG_ENDED, LOG_WORDS };

/* What a worker has added up over all generations. It has a line to itself, since each tile updates it. */
enum { TALLY_RUNS, TALLY_BUSY_NS };

/* ---- Layout. Words that different parties poll or update have cache lines of their own. ---- */

/* To all workers: the generation that is to leave, and the last roll call. */
enum { SIGNAL_STOP, SIGNAL_ROLL, SIGNALS };

struct slot {
    alignas(128) uint64_t claim;
    alignas(128) struct line phase; /* the open phase, tagged with the claim's epoch */
    uint64_t cancelled;
    uint64_t ended; /* the last job to do so */
    alignas(128) uint64_t finished;
    uint64_t gate[SLOT_DEPTH];
    alignas(128) struct line jobs[SLOT_DEPTH]; /* their notes, tagged with their numbers */
};

struct board {
    struct slot slots[MAX_SLOTS];
    uint64_t places[MAX_WORKERS];
    alignas(128) uint64_t orders[NO_PARTITION + 1][ORDERS_WORDS];
    alignas(128) uint64_t signals[SIGNALS];
    /* Where the next generation goes on. */
    alignas(128) uint64_t notes_delivered;
    struct line tallies[MAX_WORKERS];
    struct line log[MAX_WORKERS][LOG_ENTRIES];
};

/* Each word has one writer at a time, since atomic updates do not cross PCIe. */
struct mailbox {
    struct line reports[MAX_SLOTS][SLOT_DEPTH];
    uint64_t answers[MAX_WORKERS]; /* to roll calls */
    /* The rest is for the relay. */
    struct line inbox[INBOX_LINES];
    alignas(128) uint64_t stop;
    alignas(128) uint64_t notes_delivered;
    uint64_t stalled_ns;               /* how long the card has run something else in the kernel's place */
    uint64_t arrived[MAX_WORKERS + 1]; /* each block's SM, tagged with its generation */
};

#endif
