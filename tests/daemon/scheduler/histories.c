/* Seeded random histories of jobs and partitions. The world checks every decision on the way. */
#include "tests/daemon/scheduler/world.h"

#include <stdio.h>
#include <utlist.h>

enum { SEEDS = 30, STEPS = 1200, CLIENTS = 40, MOST_RESERVED = 5, MOST_JOBS_EACH = 3 * SLOT_DEPTH };

static struct fake_client *clients[CLIENTS];
static bool use_objects;

static bool one_in(unsigned many)
{
    return !world_below(many);
}

/* ---- Partitions ---- */

static bool is_reserved(const struct layout *layout, unsigned worker)
{
    return layout->partition_of[worker] != SHARED_PARTITION && layout->partition_of[worker] != NO_PARTITION;
}

static struct size random_size(void)
{
    unsigned most = world.partitions.most_workers;
    struct size size = {.workers = 1 + world_below(one_in(4) ? most : 3), .listed = one_in(3)};
    for (unsigned chosen = 0; size.listed && chosen < size.workers;) {
        unsigned worker = world_below(most);
        chosen += !size.list[worker];
        size.list[worker] = true;
    }
    return size;
}

static bool fits(const struct layout *layout, unsigned partition, const struct size *size)
{
    unsigned taken = size->workers;
    for (unsigned worker = 0; worker < world.partitions.most_workers; worker++) {
        bool anothers = is_reserved(layout, worker) && layout->partition_of[worker] != partition;
        if (anothers && size->list[worker])
            return false;
        taken += anothers;
    }
    return taken < world.partitions.most_workers;
}

/* The partition has what it asked for, and no more workers than that took have been disturbed or made up. */
static void check_change(const struct layout *before, unsigned partition, const struct size *size)
{
    const struct layout *after = &world.partitions.layout;
    unsigned has = 0, kept = 0, reserved = 0, shared = 0, least = world.partitions.least_workers;
    for (unsigned worker = 0; worker < world.partitions.most_workers; worker++) {
        unsigned was = before->partition_of[worker], is = after->partition_of[worker];
        if ((is_reserved(before, worker) && was != partition) ||
            (is_reserved(after, worker) && is != partition))
            require(is == was);
        require(!size->listed || size->list[worker] == (is == partition));
        require(is == NO_PARTITION || worker < after->workers);
        has += is == partition;
        kept += is == partition && was == partition;
        reserved += is_reserved(after, worker);
        shared += is == SHARED_PARTITION;
    }
    require(has == size->workers && after->workers >= before->workers);
    require(size->listed || kept == has || kept == before->terms[partition].workers);
    require(shared == (reserved < least ? least - reserved : 1));
}

static lk_status create(const struct size *size, unsigned *partition, struct cause *cause)
{
    char name[LK_MAX_NAME];
    int length = snprintf(name, sizeof name, "p%u", (unsigned)world.partitions.last_serial);
    struct terms terms = {.guard = one_in(3)};
    terms.lend = one_in(2);
    terms.may_idle = one_in(2);
    return partitions_reserve(&world.partitions, name, (size_t)length, terms, size, partition, cause);
}

static void change_a_partition(void)
{
    struct layout before = world.partitions.layout;
    unsigned partition = 1 + world_below(MOST_RESERVED);
    bool exists = before.terms[partition].serial;
    if (exists && one_in(2)) {
        partitions_release(&world.partitions, partition);
        check_change(&before, partition, &(struct size){0});
        return;
    }
    struct size size = random_size();
    struct cause cause;
    bool fitting = fits(&before, partition, &size);
    lk_status status = exists ? partitions_resize(&world.partitions, partition, &size, &cause)
                              : create(&size, &partition, &cause);
    require(status == (fitting ? LK_OK : LK_ERR_LIMIT));
    if (fitting)
        check_change(&before, partition, &size);
    else
        require(memcmp(before.partition_of, world.partitions.layout.partition_of, MAX_WORKERS) == 0);
}

/* ---- Jobs ---- */

static struct fake_client *new_client(void)
{
    unsigned partition = world_below(MOST_RESERVED + 1);
    return world_client(world.layout.terms[partition].serial ? partition : SHARED_PARTITION);
}

static struct wish random_wish(void)
{
    static const int priorities[] = {
        0, 0, 0, 0, 0, 1, -1, LK_MAX_PRIORITY, -LK_MAX_PRIORITY, SET_UP_PRIORITY};
    struct wish wish = {0};
    wish.tiles = one_in(40) ? ENDLESS : 1 + world_below(one_in(8) ? 200 : 8);
    wish.priority = priorities[world_below(sizeof priorities / sizeof *priorities)];
    wish.traffic = one_in(2) ? TRAFFIC_LIGHT : one_in(2) ? TRAFFIC_MEMORY : TRAFFIC_BUS;
    wish.deadline_ns = one_in(3) ? world_below(200) * world.step_ns : 0;
    wish.forecast_ns = one_in(4) ? 0 : world_below(POST_AHEAD_NS / 4);
    wish.refusable = wish.deadline_ns && one_in(3);
    for (unsigned i = 0; use_objects && wish.priority != SET_UP_PRIORITY && i < WORLD_OBJECTS; i++) {
        wish.reads |= (unsigned)one_in(4) << i;
        wish.writes |= (unsigned)one_in(12) << i;
    }
    return wish;
}

static unsigned count_jobs(const struct fake_client *client)
{
    const struct fake_job *job;
    unsigned count;
    DL_COUNT(client->jobs, job, count);
    return count;
}

static void submit(unsigned index, unsigned jobs)
{
    struct wish wish = random_wish();
    for (; jobs && count_jobs(clients[index]) < MOST_JOBS_EACH; jobs--) {
        lk_status status = world_offer(clients[index], wish);
        require(status != LK_ERR_FULL);
        if (status == LK_ERR_NOT_FOUND)
            clients[index] = new_client();
    }
}

static void cancel_any(const struct fake_client *client)
{
    struct fake_job *job = client->jobs;
    for (unsigned skip = job && one_in(2) ? world_below(count_jobs(client)) : 0; skip; skip--)
        job = job->next;
    if (job)
        world_cancel(job);
}

/* ---- Histories ---- */

static void live(unsigned submit_one_in)
{
    if (one_in(submit_one_in)) {
        unsigned index = world_below(CLIENTS);
        submit(index, one_in(6) ? 2 * SLOT_DEPTH : 1);
    }
    /* A crowd makes a partition take more slots than it keeps afterwards. */
    for (unsigned index = one_in(300) ? 0 : CLIENTS; index < CLIENTS; index++)
        submit(index, 1);
    if (one_in(2))
        cancel_any(clients[world_below(CLIENTS)]);
    if (one_in(20)) {
        unsigned index = world_below(CLIENTS);
        clients[index] = new_client();
    }
    if (one_in(40)) {
        /* The scheduler may hear of several changes at once, such as a new partition at an old one's index.
         */
        for (unsigned changes = 1 + world_below(3); changes; changes--)
            change_a_partition();
        world_arrange();
    }
    world_step();
}

static void see_finite_jobs_end(void)
{
    for (uint64_t end = world.now + 100000 * world.step_ns; world.busy; world_step()) {
        require(world.now < end);
        struct fake_client *client;
        DL_FOREACH (world.busy, client)
            if (client->jobs->wish.tiles == ENDLESS && client->jobs->slot && !client->jobs->cancelled)
                world_cancel(client->jobs);
    }
}

static unsigned count_slots(const struct held_slot *list)
{
    const struct held_slot *slot;
    unsigned count;
    DL_COUNT(list, slot, count);
    return count;
}

static void check_that_no_slot_is_lost(void)
{
    const struct slots *slots = &world.scheduler.slots;
    unsigned found = count_slots(slots->free) + count_slots(slots->retired);
    require(!slots->busy && found == slots->free_count + slots->retired_count);
    for (unsigned partition = 0; partition < MAX_PARTITIONS; partition++) {
        const struct stock *stock = &world.scheduler.partitions[partition].stock;
        require(count_slots(stock->spare) == stock->count);
        require(world.layout.terms[partition].serial || !stock->count);
        found += stock->count;
    }
    require(found == MAX_SLOTS - 1);
}

/* An object may be freed as soon as its last job has ended. */
static void check_that_no_lock_is_kept(void)
{
    require(!world.scheduler.locks.waiting && !world.scheduler.locks.contested);
    for (const struct lock *lock = world.locks; lock < world.locks + WORLD_OBJECTS; lock++)
        require(!lock->holds && !lock->bars[false] && !lock->bars[true]);
}

static void live_histories(unsigned workers, unsigned most_workers, bool with_objects)
{
    static const uint64_t steps_ns[] = {2 * US, TURN_NS / 7, 2 * TURN_NS};
    unsigned handed_over = 0, waits = 0;
    use_objects = with_objects;
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        world_begin(seed + 1000 * workers, workers, most_workers);
        world.step_ns = steps_ns[seed % 3];
        world.sluggish = seed % 4;
        for (unsigned index = 0; index < CLIENTS; index++)
            clients[index] = new_client();
        for (unsigned step = 0; step < STEPS; step++)
            live(2 + seed % 5 * 3);
        see_finite_jobs_end();
        world_clear();
        check_that_no_slot_is_lost();
        check_that_no_lock_is_kept();
        waits += world.posted_after_waiting;
        handed_over += world.slots_handed_over;
    }
    ck_assert_uint_gt(handed_over, 0);
    ck_assert(with_objects ? waits > SEEDS * CLIENTS : !waits);
}

START_TEST(promises_hold_on_a_fixed_number_of_workers)
{
    live_histories(12, 12, false);
}
END_TEST

START_TEST(promises_hold_where_workers_are_made_up)
{
    live_histories(2, 16, false);
}
END_TEST

START_TEST(promises_hold_where_jobs_read_and_write_objects)
{
    live_histories(8, 12, true);
}
END_TEST

SUITE(histories)
{
    suite_add(promises_hold_on_a_fixed_number_of_workers, ONCE);
    suite_add(promises_hold_where_workers_are_made_up, ONCE);
    suite_add(promises_hold_where_jobs_read_and_write_objects, ONCE);
}
