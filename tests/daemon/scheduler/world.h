/*
 * The scheduler in a world of fake clients, workers and time. The world learns of decisions only through the
 * sink, and checks each one, so a test has to state only what is special to it.
 *
 * world.c is the clients and the dispatcher, workers.c the board and the workers, and promises.c what must
 * hold after every event.
 */
#ifndef TESTS_WORLD_H
#define TESTS_WORLD_H

#include "daemon/partitions.h"
#include "daemon/scheduler/scheduler.h"
#include "tests/support/runner.h"

#define US UINT64_C(1000)
#define MS UINT64_C(1000000)
#define ENDLESS UINT64_MAX

/* Check logs each assertion that holds, which is too slow for millions of them. */
#define require(condition) ((condition) ? (void)0 : world_broken(__FILE__, __LINE__, #condition))

enum { WORLD_OBJECTS = 4 };

/* What a client asks for. Zeros are one light tile, without a deadline or a history. */
struct wish {
    uint64_t tiles, deadline_ns, forecast_ns;
    int priority;
    enum traffic traffic;
    unsigned reads, writes; /* a bit for each object */
    bool refusable;
};

struct fake_job {
    struct ticket ticket;
    struct wish wish;
    struct hold holds[WORLD_OBJECTS];
    struct fake_client *client;
    uint64_t due, tiles_left;
    uint64_t ended; /* when the host learnt of it, or 0 */
    unsigned slot;  /* 0 until it is posted */
    bool cancelled, has_waited;
    struct fake_job *prev, *next;
};

struct fake_client {
    struct queue queue;
    unsigned partition; /* where its jobs are */
    uint64_t serial;    /* of the partition that it asked for */
    struct fake_job *jobs, *unposted;
    struct wish again; /* if this has tiles, it is submitted whenever the last job ends */

    const struct fake_job *last; /* the next shares its holds, as jobs of one plan do, if they suit */

    uint64_t tiles_run;
    uint64_t served, longest_wait_ns; /* for a tile, while it had jobs */
    uint64_t passed_over_ns;          /* by deadlines, since it was last idle */
    struct fake_client *prev, *next;
};

struct fake_slot {
    uint64_t posted, run, reported, cancelled;
    struct fake_job *jobs[SLOT_DEPTH];
    uint64_t serial;     /* of the partition of its last job */
    uint64_t free_after; /* the roll call that follows its last dropping out of any orders */
};

/* All as of its last look. */
struct fake_worker {
    uint32_t place;
    uint64_t orders[ORDERS_WORDS], roll;
    struct terms terms;
    uint64_t next_look;
};

struct world {
    unsigned seed, random;
    uint64_t now;
    uint64_t step_ns;   /* the length of a tile, and so the most by which a tick is late */
    bool sluggish;      /* workers look, and the dispatcher takes reports, late at random */
    uint64_t excess_ns; /* the most by which pauses outweigh the rest, in any span up to now */

    struct partitions partitions;
    struct layout layout; /* as last arranged */
    struct scheduler scheduler;
    struct lock locks[WORLD_OBJECTS];
    struct fake_client *busy;
    unsigned client_count, busy_count, job_count, ended_count;

    /* What the scheduler has said. */
    uint32_t places[MAX_WORKERS];
    uint64_t orders[NO_PARTITION + 1][ORDERS_WORDS];
    uint64_t roll, roll_answered;
    enum guard_state guard;
    unsigned decisions, orders_given[MAX_PARTITIONS], slots_handed_over, posted_after_waiting;

    struct fake_slot slots[MAX_SLOTS];
    struct fake_worker workers[MAX_WORKERS];
};

extern struct world world;

enum { WORLD_BUS_WORKERS = 2, WORLD_LEAD_NS = 10000, WORLD_HOME_NS = 20000, WORLD_WAY_NS = 8000 };

/* Starts afresh, with `shared` alone and steps of 10 us. */
void world_begin(unsigned seed, unsigned workers, unsigned most_workers);
_Noreturn void world_broken(const char *file, int line, const char *condition);
unsigned world_below(unsigned bound);

/* Tells the scheduler of changes to `world.partitions`. The other two make a change and do so. */
void world_arrange(void);
unsigned world_reserve(unsigned workers, struct terms terms);
void world_release(unsigned partition);

struct fake_client *world_client(unsigned partition);
lk_status world_offer(struct fake_client *client, struct wish wish);
/* For a job that must be taken. It stays valid until the next world_begin(). */
struct fake_job *world_submit(struct fake_client *client, struct wish wish);
void world_cancel(struct fake_job *job);

/* In a step each worker runs a tile, and then the dispatcher takes reports, ticks and takes answers. */
void world_step(void);
/* Takes a step, and counts the workers that ran a tile of the client's in it. */
uint64_t world_workers_on(const struct fake_client *client);
void world_run(uint64_t ns);
/* Runs until the job has ended, which must be within `most_ns`. */
void world_await(const struct fake_job *job, uint64_t most_ns);
/* Cancels every job, and runs until they have ended and the roll call is answered. */
void world_clear(void);

/* ---- workers.c ---- */

struct scheduler_sink world_sink(void);
void world_work(void);
bool world_has_answered(void);
/* Whose job is at this rank of a partition's orders, if anyone's. */
struct fake_client *world_listed(unsigned partition, unsigned rank);
/* The first that is listed. */
struct fake_client *world_front(unsigned partition);

/* ---- promises.c ---- */

/* Call it before the job enters its slot. */
void world_check_post(const struct fake_job *job);
void world_check_places(void);
void world_check_orders(void);
/* Call it before the time moves on by `ns`. */
void world_check_span(uint64_t ns);

#endif
